// The vertical half of the filter that reduces an image, as a part of canvas.comp.

// The filtered columns of texels under a tile: three 16-bit levels and a mark for each.
shared uvec2 columns[kRows][kThreads];

void keep_column(int row, Sum sum) {
  if (row < 0) return;
  vec3 level = sum.level.rgb / max(sum.level.a, 1e-20);
  columns[row][gl_LocalInvocationIndex] =
      uvec2(packUnorm2x16(level.rg), packUnorm2x16(vec2(level.b, 0)) | sum.mark << 16);
}

Sum kept_column(int row, int column) {
  uvec2 kept = columns[row][column];
  return Sum(vec4(unpackUnorm2x16(kept.x), unpackUnorm2x16(kept.y).x, 1), kept.y >> 16);
}

// What the texels between the centres of two rows of pixels give to each of the two.
struct Stretch {
  Sum above;
  Sum below;
};

// The first texel counts for the row below by `share`, and each further one by `rise` more.
Stretch filter_with_marks(int x, int first_y, int end_y, float share, float rise) {
  Stretch stretch = Stretch(Sum(vec4(0), 0), Sum(vec4(0), 0));
  for (int y = first_y; y < end_y; ++y, share += rise) {
    Sum texel = read(ivec2(x, y));
    add(stretch.above, texel, 1 - share);
    add(stretch.below, texel, share);
  }
  return stretch;
}

// The same with a third of the work, which is what the time of a large image goes into. It only
// notes whether anything was not finite, and starts again if so.
Stretch filter_stretch(int x, int first_y, int end_y, float first_share, float rise) {
  if (kContent == kContentError) return filter_with_marks(x, first_y, end_y, first_share, rise);
  vec3 total = vec3(0), below = vec3(0), unclamped = vec3(0);
  float share = first_share;
  int y = first_y;
  // Four at a time, to have four loads in flight.
  for (; y + 4 <= end_y; y += 4) {
    vec3 values[4];
    [[unroll]] for (int i = 0; i < 4; ++i) values[i] = value_at(ivec2(x, y + i));
    [[unroll]] for (int i = 0; i < 4; ++i, share += rise) {
      unclamped += values[i];
      total += level_of(values[i]);
      below += share * level_of(values[i]);
    }
  }
  for (; y < end_y; ++y, share += rise) {
    vec3 value = value_at(ivec2(x, y));
    unclamped += value;
    total += level_of(value);
    below += share * level_of(value);
  }
  if (largest_bits(unclamped) >= kInfBits)
    return filter_with_marks(x, first_y, end_y, first_share, rise);
  float texels = end_y - first_y;
  float weight_below = texels * (first_share + rise * (texels - 1) / 2);
  return Stretch(Sum(vec4(total - below, texels - weight_below), 0), Sum(vec4(below, weight_below), 0));
}

// Each thread walks down one column, so that neighbours read neighbouring memory. A texel lies
// between the centres of two rows of pixels and counts for those alone, so it is read only once.
void filter_column(int x, int top_row) {
  float rise = 1 / pane.texels_per_pixel;
  Sum from_above = Sum(vec4(0), 0);
  for (int row = -1; row < kRows; ++row) {
    float centre = centre_of(ivec2(0, top_row + row)).y;
    float next_centre = centre_of(ivec2(0, top_row + row + 1)).y;
    ivec2 ends = pane.first_texel.y + ivec2(ceil(vec2(centre, next_centre) - 0.5));
    ends = clamp(ends, 0, pane.image_height);
    float share = (ends.x - pane.first_texel.y + 0.5 - centre) * rise;
    Stretch stretch = filter_stretch(x, ends.x, ends.y, share, rise);
    keep_column(row, Sum(from_above.level + stretch.above.level,
                         max(from_above.mark, stretch.above.mark)));
    from_above = stretch.below;
  }
}
