#version 460
#extension GL_GOOGLE_include_directive : require

// Draws one pane of the canvas. It is a compute shader because a reduced image reads every texel,
// and data-centre GPUs run fragment shaders on only a few of their cores.

#include "palette.h"

// A workgroup draws a run of pixels in one row.
const int kThreads = 128;
layout(local_size_x = kThreads) in;

#ifdef LAYERED_SOURCE
layout(binding = 0) uniform sampler2DArray source;
#else
layout(binding = 0) uniform sampler2D source;
#endif
layout(binding = 1) uniform sampler2D result;
layout(binding = 2) uniform usampler2D marks;
layout(binding = 3, rgba8) uniform writeonly image2D frame;

// gfx::Pane in canvas_pass.hpp, and one more.
layout(push_constant) uniform Pane {
  ivec2 origin;
  ivec2 size;
  ivec2 first_texel;
  vec2 first_fraction;
  float texels_per_pixel;
  int content;
  float gain;
  float offset;
  int tone;
  int channel;
  int pixels_per_group;
}
pane;

const int kInput = 0, kOutput = 1, kError = 2;
const int kSrgb = 1, kFalseColour = 2;
// core/marks.hpp and core/judge.hpp.
const uint kMarkFullScale = 250, kMarkWrong = 251, kMarkInf = 252, kMarkNan = 253;
const uint kMarkUnwritten = 254, kPoisonBits = 0x7FDEAD00;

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
  int width = textureSize(source, 0).x;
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
  if (pane.content == kOutput) return texelFetch(result, texel, 0).rrr;
  vec3 rgb = source_at(texel);
  return pane.channel == 0 ? rgb : vec3(pane.channel == 1 ? rgb.r : pane.channel == 2 ? rgb.g : rgb.b);
}

vec3 toned(vec3 level) {
  if (pane.tone == kFalseColour) return ramp(kFalseColourRamp, (level.r + level.g + level.b) / 3);
  if (pane.tone != kSrgb) return level;
  return mix(12.92 * level, 1.055 * pow(level, vec3(1 / 2.4)) - 0.055,
             greaterThan(level, vec3(0.0031308)));
}

// Weighted levels with their total weight, and the worst mark among the texels.
struct Sum {
  vec4 level;
  uint mark;
};

// A value that is not finite gets a mark, which takes the whole pixel: one shows at any zoom.
void add_texel(inout Sum sum, ivec2 texel, float weight) {
  if (pane.content == kError) {
    sum.mark = max(sum.mark, texelFetch(marks, texel, 0).r);
    return;
  }
  vec3 value = value_at(texel);
  uvec3 bits = floatBitsToUint(value) & 0x7FFFFFFFu;
  uint largest = max(bits.r, max(bits.g, bits.b));
  uint mark = largest == kPoisonBits ? kMarkUnwritten : largest > 0x7F800000u ? kMarkNan : kMarkInf;
  sum.mark = max(sum.mark, largest >= 0x7F800000u ? mark : 0);
  sum.level += weight * vec4(clamp(value * pane.gain + pane.offset, 0, 1), 1);
}

// Places are relative to first_texel, since a float cannot hold one far out at high zoom.
vec2 centre_of(ivec2 pixel) {
  return pane.first_fraction + (pixel + 0.5) * pane.texels_per_pixel;
}

// The filter is a tent two pixels wide. A plain box would turn fine patterns into false rings.
float weight_of(int texel, float centre) {
  return max(1 - abs(texel + 0.5 - centre) / pane.texels_per_pixel, 1e-4);
}

ivec2 first_under(ivec2 pixel) {
  return max(ivec2(floor(centre_of(pixel) - pane.texels_per_pixel + 0.5)), -pane.first_texel);
}

ivec2 last_under(ivec2 pixel) {
  return min(ivec2(ceil(centre_of(pixel) + pane.texels_per_pixel - 0.5)),
             textureSize(result, 0) - pane.first_texel) - 1;
}

shared Sum columns[kThreads];

// Threads first sum one column of texels each, so that neighbours read neighbouring memory, and
// then each sums the columns under its own pixel.
Sum reduced(ivec2 run, ivec2 pixel) {
  int thread = int(gl_LocalInvocationID.x);
  ivec2 first = first_under(run);
  ivec2 last = last_under(run + ivec2(pane.pixels_per_group - 1, 0));
  vec2 centre = centre_of(pixel);
  Sum sum = Sum(vec4(0), 0);
  if (first.y > last.y) return sum;

  for (int start = first.x; start <= last.x; start += kThreads) {
    Sum column = Sum(vec4(0), 0);
    int x = pane.first_texel.x + min(start + thread, last.x);
    // Four rows at a time, to have four loads in flight.
    for (int y = first.y; y <= last.y; y += 4) {
      for (int i = 0; i < 4; ++i) {
        add_texel(column, ivec2(x, pane.first_texel.y + min(y + i, last.y)),
                  y + i <= last.y ? weight_of(y + i, centre.y) : 0);
      }
    }
    barrier();
    columns[thread] = column;
    barrier();
    int end = thread < pane.pixels_per_group ? min(last_under(pixel).x, start + kThreads - 1) : start - 1;
    for (int at = max(first_under(pixel).x, start); at <= end; ++at) {
      sum.level += weight_of(at, centre.x) * columns[at - start].level;
      sum.mark = max(sum.mark, columns[at - start].mark);
    }
  }
  return sum;
}

void main() {
  ivec2 run = ivec2(gl_WorkGroupID.xy) * ivec2(pane.pixels_per_group, 1);
  ivec2 pixel = run + ivec2(gl_LocalInvocationID.x, 0);
  bool is_reduced = pane.texels_per_pixel > 1;
  Sum sum = Sum(vec4(0), 0);
  if (is_reduced) sum = reduced(run, pixel);

  // When reduced, a pixel that holds any part of the image shows it, or an edge could hide a fault.
  vec2 centre = centre_of(pixel);
  float overlap = is_reduced ? pane.texels_per_pixel / 2 - 0.01 : 0;
  if (gl_LocalInvocationID.x >= pane.pixels_per_group || pixel.x >= pane.size.x ||
      any(lessThan(centre + overlap, vec2(-pane.first_texel))) ||
      any(greaterThanEqual(centre - overlap, vec2(textureSize(result, 0) - pane.first_texel)))) {
    return;
  }

  if (!is_reduced) add_texel(sum, pane.first_texel + ivec2(floor(centre)), 1);
  vec3 colour = pane.content == kError || sum.mark != 0 ? colour_of_mark(sum.mark)
                                                        : toned(sum.level.rgb / sum.level.a);
  imageStore(frame, pane.origin + pixel, vec4(colour, 1));
}
