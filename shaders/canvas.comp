#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require

// Draws one pane of the canvas. It is a compute shader because a reduced image reads every texel,
// and data-centre GPUs run fragment shaders on only a few of their cores.

#include "constants.h"

// A workgroup draws a tile of kRows rows, each pixels_per_group wide.
const int kRows = kCanvasGroupHeight, kThreads = kCanvasGroupWidth * kRows;
layout(local_size_x = kCanvasGroupWidth, local_size_y = kRows) in;

#ifdef LAYERED_SOURCE
layout(binding = 0) uniform sampler2DArray source;
#else
layout(binding = 0) uniform sampler2D source;
#endif
layout(binding = 1) uniform sampler2D result;
layout(binding = 2) uniform usampler2D marks;
layout(binding = 3, rgba8) uniform writeonly image2D frame;

// gfx::Pane in canvas_pass.hpp, and what PaneConstants adds.
layout(push_constant) uniform Pane {
  ivec2 origin;
  ivec2 size;
  ivec2 first_texel;
  vec2 first_fraction;
  float texels_per_pixel;
  int content;  // Read as kContent instead.
  float gain;
  float offset;
  int tone;
  int channel;
  int pixels_per_group;
  int image_width;
  int image_height;
  int guard_rows;
}
pane;

// A constant, because a branch around each load would make them wait for one another.
layout(constant_id = 0) const int kContent = kContentInput;

vec3 colour_of(int hex) {
  return unpackUnorm4x8(uint(hex)).zyx;
}

vec3 ramp(int stops[kRampStops], float level) {
  float place = level * (kRampStops - 1);
  int below = min(int(place), kRampStops - 2);
  return mix(colour_of(stops[below]), colour_of(stops[below + 1]), place - below);
}

vec3 colour_of_mark(uint mark) {
  if (mark <= kMarkFullScale) return ramp(kErrorRamp, float(mark) / kMarkFullScale);
  if (mark == kMarkWrong) return colour_of(kWrongColour);
  return colour_of(mark == kMarkInf ? kInfColour : mark == kMarkNan ? kNanColour : kUnwrittenColour);
}

vec3 source_at(ivec2 texel) {
#ifdef LAYERED_SOURCE
  int width = pane.image_width;
  ivec3 index = 3 * texel.x + ivec3(0, 1, 2);
  ivec3 layer = ivec3(greaterThanEqual(index, ivec3(width))) +
                ivec3(greaterThanEqual(index, ivec3(2 * width)));
  ivec3 x = index - layer * width;
  return vec3(texelFetch(source, ivec3(x.r, texel.y, layer.r), 0).r,
              texelFetch(source, ivec3(x.g, texel.y, layer.g), 0).r,
              texelFetch(source, ivec3(x.b, texel.y, layer.b), 0).r);
#else
  return texelFetch(source, texel, 0).rgb;
#endif
}

vec3 value_at(ivec2 texel) {
  texel.y += pane.guard_rows;
  if (kContent == kContentOutput) return texelFetch(result, texel, 0).rrr;
  vec3 rgb = source_at(texel);
  float chosen = mix(mix(rgb.b, rgb.g, pane.channel == kChannelGreen), rgb.r, pane.channel == kChannelRed);
  return mix(vec3(chosen), rgb, bvec3(pane.channel == kChannelAll));
}

vec3 toned(vec3 level) {
  if (pane.tone == kToneFalseColour) return ramp(kFalseColourRamp, (level.r + level.g + level.b) / 3);
  if (pane.tone != kToneSrgb) return level;
  return mix(12.92 * level, 1.055 * pow(level, vec3(1 / 2.4)) - 0.055,
             greaterThan(level, vec3(0.0031308)));
}

// Weighted levels with their total weight, and the worst mark among the texels.
struct Sum {
  vec4 level;
  uint mark;
};

// A value that is not finite gets a mark, which takes the whole pixel: one shows at any zoom.
Sum read(ivec2 texel) {
  if (kContent == kContentError) return Sum(vec4(0), texelFetch(marks, texel, 0).r);
  vec3 value = value_at(texel);
  uvec3 bits = floatBitsToUint(value) & 0x7FFFFFFFu;
  uint largest = max(bits.r, max(bits.g, bits.b));
  bool is_finite = largest < 0x7F800000u;
  uint mark = mix(mix(kMarkInf, kMarkNan, largest > 0x7F800000u), kMarkUnwritten,
                  largest == kPoisonBits);
  vec3 level = mix(vec3(0), clamp(value * pane.gain + pane.offset, 0, 1), bvec3(is_finite));
  return Sum(vec4(level, 1), mix(mark, 0u, is_finite));
}

// The filter is a tent two pixels wide. A plain box would turn fine patterns into false rings.
void add(inout Sum sum, Sum part, int texel, float centre) {
  float weight = max(pane.texels_per_pixel - abs(texel + 0.5 - centre), 0);
  sum.level += weight * part.level;
  sum.mark = max(sum.mark, mix(0u, part.mark, weight > 0));
}

// Relative to first_texel, since a float cannot hold a place far out at high zoom.
vec2 centre_of(ivec2 pixel) {
  return pane.first_fraction + (pixel + 0.5) * pane.texels_per_pixel;
}

ivec2 texel_at(vec2 place) {
  ivec2 last = ivec2(pane.image_width, pane.image_height) - 1;
  return clamp(pane.first_texel + ivec2(floor(place)), ivec2(0), last);
}

ivec2 first_under(ivec2 pixel) {
  return texel_at(centre_of(pixel) - pane.texels_per_pixel + 0.5);
}

ivec2 last_under(ivec2 pixel) {
  return texel_at(centre_of(pixel) + pane.texels_per_pixel - 0.5);
}

shared Sum columns[kRows][kThreads];

// Each thread sums one column of texels for every row of the tile, so that neighbours read
// neighbouring memory and the rows share what is read.
void sum_column(int x, int first_y, int last_y, ivec2 tile) {
  Sum sums[kRows];
  [[unroll]] for (int row = 0; row < kRows; ++row) sums[row] = Sum(vec4(0), 0);
  // Four texels at a time, to have four loads in flight.
  for (int y = first_y; y <= last_y; y += 4) {
    Sum texels[4];
    [[unroll]] for (int i = 0; i < 4; ++i) texels[i] = read(ivec2(x, min(y + i, last_y)));
    [[unroll]] for (int i = 0; i < 4; ++i) {
      // Rows past the end are read again but lie under no pixel.
      int place = y + i > last_y ? -1000000 : y + i - pane.first_texel.y;
      [[unroll]] for (int row = 0; row < kRows; ++row) {
        add(sums[row], texels[i], place, centre_of(tile + ivec2(0, row)).y);
      }
    }
  }
  [[unroll]] for (int row = 0; row < kRows; ++row) columns[row][gl_LocalInvocationIndex] = sums[row];
}

Sum reduced(ivec2 tile, ivec2 pixel) {
  ivec2 first = first_under(tile);
  ivec2 last = last_under(tile + ivec2(pane.pixels_per_group, kRows) - 1);
  Sum sum = Sum(vec4(0), 0);
  for (int start = first.x; start <= last.x; start += kThreads) {
    int x = start + int(gl_LocalInvocationIndex);
    if (x <= last.x) sum_column(x, first.y, last.y, tile);
    barrier();
    int end = min(min(last_under(pixel).x, last.x) + 1, start + kThreads);
    for (int at = max(first_under(pixel).x, start); at < end; ++at) {
      add(sum, columns[pixel.y - tile.y][at - start], at - pane.first_texel.x, centre_of(pixel).x);
    }
    barrier();
  }
  return sum;
}

void main() {
  ivec2 tile = ivec2(gl_WorkGroupID.xy) * ivec2(pane.pixels_per_group, kRows);
  ivec2 pixel = tile + ivec2(gl_LocalInvocationID.xy);
  Sum sum = pane.texels_per_pixel > 1 ? reduced(tile, pixel) : read(texel_at(centre_of(pixel)));
  if (pixel.x - tile.x >= pane.pixels_per_group || any(greaterThanEqual(pixel, pane.size))) return;

  vec3 colour = kContent == kContentError || sum.mark != 0 ? colour_of_mark(sum.mark)
                                                        : toned(sum.level.rgb / sum.level.a);
  imageStore(frame, pane.origin + pixel, vec4(colour, 1));
}
