// The vertical half of the filter that reduces an image, as a part of canvas.comp.

// The filtered columns of texels under a tile, each as a 16-bit level and a mark. Only colour has a
// second word, for two more levels: the less shared memory, the more workgroups run at once.
const int kWords = kContent == kContentInput ? 2 : 1;
shared uint columns[kWords][kRows][kThreads];

void keep_column(int row, Sum sum) {
  if (row < 0) return;
  vec3 level = sum.level.rgb / max(sum.level.a, 1e-20);
  columns[0][row][gl_LocalInvocationIndex] = packUnorm2x16(vec2(level.r, 0)) | sum.mark << 16;
  if (kWords == 2) columns[kWords - 1][row][gl_LocalInvocationIndex] = packUnorm2x16(level.gb);
}

Sum kept_column(int row, int column) {
  uint first = columns[0][row][column];
  vec3 level = unpackUnorm2x16(first).xxx;
  if (kWords == 2) level.gb = unpackUnorm2x16(columns[kWords - 1][row][column]);
  return Sum(vec4(level, 1), first >> 16);
}

// The texels between the centres of two rows of pixels count for those two rows alone.
struct Stretch {
  int row;  // The upper of the two, within the tile.
  int first_y, end_y;
  float first_share;  // How much the first texel counts for the lower row.
};

Stretch stretch_below(int row, int top_row) {
  vec2 centres = vec2(centre_of(ivec2(0, top_row + row)).y, centre_of(ivec2(0, top_row + row + 1)).y);
  ivec2 ends = clamp(pane.first_texel.y + ivec2(ceil(centres - 0.5)), 0, pane.image_height);
  float past_centre = ends.x - pane.first_texel.y + 0.5 - centres.x;
  return Stretch(row, ends.x, ends.y, past_centre / pane.texels_per_pixel);
}

// Each thread walks down one column, so that neighbours read neighbouring memory.
void filter_with_marks(int x, int top_row) {
  float rise = 1 / pane.texels_per_pixel;
  Sum above = Sum(vec4(0), 0);
  for (int row = -1; row < kRows; ++row) {
    Stretch stretch = stretch_below(row, top_row);
    Sum below = Sum(vec4(0), 0);
    float share = stretch.first_share;
    for (int y = stretch.first_y; y < stretch.end_y; ++y, share += rise) {
      Sum texel = read(ivec2(x, y));
      add(above, texel, 1 - share);
      add(below, texel, share);
    }
    keep_column(row, above);
    above = below;
  }
}

// The same with a third of the work and many loads in flight, which is what the time of a large
// image goes into. It makes no marks, and returns false if any are needed.
bool filter_finite(int x, int top_row) {
  const int kLoads = 8;
  float rise = 1 / pane.texels_per_pixel;
  int end_y = stretch_below(kRows - 1, top_row).end_y;
  Stretch stretch = stretch_below(-1, top_row);
  float share = stretch.first_share;
  vec4 above = vec4(0), below = vec4(0);
  vec3 unclamped = vec3(0);
  for (int y = stretch.first_y; y < end_y; y += kLoads) {
    vec3 values[kLoads];
    [[unroll]] for (int i = 0; i < kLoads; ++i) values[i] = value_at(ivec2(x, min(y + i, end_y - 1)));
    [[unroll]] for (int i = 0; i < kLoads; ++i, share += rise) {
      if (y + i >= end_y) break;
      [[dont_unroll]] while (y + i >= stretch.end_y) {
        keep_column(stretch.row, Sum(above, 0));
        above = below;
        below = vec4(0);
        stretch = stretch_below(stretch.row + 1, top_row);
        share = stretch.first_share;
      }
      unclamped += values[i];
      above += (1 - share) * vec4(level_of(values[i]), 1);
      below += share * vec4(level_of(values[i]), 1);
    }
  }
  // The image may end before the tile does.
  for (int row = stretch.row; row < kRows; ++row) {
    keep_column(row, Sum(above, 0));
    above = below;
    below = vec4(0);
  }
  return largest_bits(unclamped) < kInfBits;
}

void filter_column(int x, int top_row) {
  if (kContent == kContentError || !filter_finite(x, top_row)) filter_with_marks(x, top_row);
}
