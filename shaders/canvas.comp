#version 460
#extension GL_GOOGLE_include_directive : require

// Draws one pane of the canvas. It is a compute shader because a reduced image reads every texel,
// and data-centre GPUs run fragment shaders on only a few of their cores.

#include "palette.h"

layout(local_size_x = 16, local_size_y = 8) in;

#ifdef LAYERED_SOURCE
layout(binding = 0) uniform sampler2DArray source;
#else
layout(binding = 0) uniform sampler2D source;
#endif
layout(binding = 1) uniform sampler2D result;
layout(binding = 2) uniform usampler2D marks;
layout(binding = 3, rgba8) uniform writeonly image2D frame;

// gfx::Pane in canvas_pass.hpp.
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

// The texels from `first` to `last`, under a trapezoid around `centre` whose sides are `slope` wide.
// A value that is not finite takes the whole pixel, so that a single one shows at any zoom.
vec3 filtered(ivec2 first, ivec2 last, vec2 centre, float reach, float slope) {
  vec4 sum = vec4(0);
  uint mark = 0;
  for (int y = first.y; y <= last.y; ++y) {
    float row_weight = clamp((reach - abs(y + 0.5 - centre.y)) / slope, 1e-4, 1);
    for (int x = first.x; x <= last.x; ++x) {
      vec3 value = value_at(pane.first_texel + ivec2(x, y));
      uvec3 bits = floatBitsToUint(value) & 0x7FFFFFFFu;
      uint largest = max(bits.r, max(bits.g, bits.b));
      if (largest >= 0x7F800000u) {
        mark = max(mark, largest == kPoisonBits  ? kMarkUnwritten
                         : largest > 0x7F800000u ? kMarkNan
                                                 : kMarkInf);
      }
      float weight = row_weight * clamp((reach - abs(x + 0.5 - centre.x)) / slope, 1e-4, 1);
      sum += weight * vec4(clamp(value * pane.gain + pane.offset, 0, 1), 1);
    }
  }
  return mark != 0 ? colour_of_mark(mark) : toned(sum.rgb / sum.a);
}

vec3 worst_mark(ivec2 first, ivec2 last) {
  uint mark = 0;
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      mark = max(mark, texelFetch(marks, pane.first_texel + ivec2(x, y), 0).r);
    }
  }
  return colour_of_mark(mark);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, pane.size))) return;

  // Positions are relative to first_texel, since a float cannot place a pixel at high zoom far out.
  float step = pane.texels_per_pixel;
  vec2 centre = pane.first_fraction + (pixel + 0.5) * step;
  float slope = max(1, step / 2);
  float reach = (step + slope) / 2;
  ivec2 first = ivec2(floor(centre));
  ivec2 last = first;
  if (step > 1) {
    first = ivec2(floor(centre - reach + 0.5));
    last = ivec2(ceil(centre + reach - 0.5)) - 1;
  }

  // When reduced, a pixel that holds any part of the image shows it, or an edge could hide a fault.
  ivec2 low = -pane.first_texel;
  ivec2 high = low + textureSize(result, 0) - 1;
  float overlap = step > 1 ? step / 2 - 0.01 : 0;
  vec3 colour = colour_of(kBackgroundColour);
  if (all(greaterThanEqual(centre + overlap, vec2(low))) &&
      all(lessThan(centre - overlap, vec2(high + 1)))) {
    first = clamp(first, low, high);
    last = clamp(last, low, high);
    colour = pane.content == kError ? worst_mark(first, last)
                                    : filtered(first, last, centre, reach, slope);
  }
  imageStore(frame, pane.origin + pixel, vec4(colour, 1));
}
