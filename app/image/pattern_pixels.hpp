#pragma once

#include <cfloat>

#include "core/size.hpp"
#include "image/pattern.hpp"
#include "image/samples.hpp"
#include "image/scene.hpp"

namespace lumascope {

namespace pattern {

LUMASCOPE_PIXEL_CODE std::uint32_t scramble(std::uint32_t bits) {
  bits = (bits ^ (bits >> 16U)) * 0x85EBCA6BU;
  bits = (bits ^ (bits >> 13U)) * 0xC2B2AE35U;
  return bits ^ (bits >> 16U);
}

/// Uniform in [0, 1).
LUMASCOPE_PIXEL_CODE Rgb noise(std::uint32_t pixel, std::uint32_t seed) {
  const std::uint32_t start = scramble(seed + 0x9E3779B9U) + 3 * pixel;
  const auto unit = [](std::uint32_t bits) { return static_cast<int>(bits >> 8U) * 0x1p-24F; };
  return {unit(scramble(start)), unit(scramble(start + 1)), unit(scramble(start + 2))};
}

/// White, yellow, cyan, green, magenta, red, blue, black.
LUMASCOPE_PIXEL_CODE Rgb bar(int index) {
  return {(index & 2) == 0 ? 1.0F : 0.0F, (index & 4) == 0 ? 1.0F : 0.0F,
          (index & 1) == 0 ? 1.0F : 0.0F};
}

/// Rings that reach one cycle in two pixels at the middle of the longer side's ends.
LUMASCOPE_PIXEL_CODE Rgb zone_plate(Point at, Size size) {
  // In whole numbers, because a float cannot hold the phase far from the centre.
  const std::uint32_t period = 2 * (size.width > size.height ? size.width : size.height);
  const int x = at.x - size.width / 2;
  const int y = at.y - size.height / 2;
  const float phase =
      static_cast<float>(static_cast<std::uint32_t>(x * x + y * y) % period) / period;
  return {wave(phase), wave(phase + 0.1F), wave(phase + 0.2F)};
}

/// Stripes that put each awkward value in each channel, alone and with a partner that cancels it.
LUMASCOPE_PIXEL_CODE Rgb special(Point at, Size size, Rgb base) {
  constexpr int kKinds = 11;
  constexpr float kValues[kKinds] = {NAN,     INFINITY, -INFINITY, -0.75F, -0.0F,  1e-40F,
                                     FLT_MIN, 4.5F,     1e30F,     -1e30F, FLT_MAX};
  const float value = kValues[at.x * kKinds / size.width];
  switch (at.y * 5 / size.height) {
    case 0: return {value, value, value};
    case 1: return {value, base.g, base.b};
    case 2: return {base.r, value, base.b};
    case 3: return {base.r, base.g, value};
    default: return {value, value * (-0.2989F / 0.5870F), base.b};
  }
}

LUMASCOPE_PIXEL_CODE scene::Place scene_place(Point at, Size size, float time) {
  const float u = (at.x + 0.5F) * (1.0F / size.width);
  const float v = (at.y + 0.5F) * (1.0F / size.height);
  const float aspect = static_cast<float>(size.width) / size.height;
  return {(u - 0.5F) * aspect, 0.7F - v, 1.0F * size.height, time};
}

}  // namespace pattern

/// The pattern is a template argument so that each loop over pixels holds one pattern's code.
template <Pattern Kind>
LUMASCOPE_PIXEL_CODE Rgb pattern_pixel(const PatternSpec& spec, Point at, Size size) {
  const std::uint32_t pixel = static_cast<std::uint32_t>(at.y) * size.width + at.x;
  const float u = (at.x + 0.5F) * (1.0F / size.width);
  const float v = (at.y + 0.5F) * (1.0F / size.height);
  if constexpr (Kind == Pattern::scene) {
    return scene::colour_at(pattern::scene_place(at, size, spec.time));
  } else if constexpr (Kind == Pattern::noise) {
    return pattern::noise(pixel, spec.seed);
  } else if constexpr (Kind == Pattern::bars) {
    return pattern::bar(at.x * 8 / size.width) * (at.y * 4 < size.height * 3 ? 1.0F : 0.5F);
  } else if constexpr (Kind == Pattern::gradient) {
    return {u, v, (1 - u) * (1 - v)};
  } else if constexpr (Kind == Pattern::zoneplate) {
    return pattern::zone_plate(at, size);
  } else if constexpr (Kind == Pattern::primaries) {
    return {pixel % 3 == 0 ? 1.0F : 0.0F, pixel % 3 == 1 ? 1.0F : 0.0F,
            pixel % 3 == 2 ? 1.0F : 0.0F};
  } else {
    return pattern::special(at, size, pattern::noise(pixel, spec.seed));
  }
}

/// A pattern's colour, rounded into a format. Noise has noise for alpha too, which shows up a
/// kernel that takes every pixel for opaque, or lets alpha into its gray.
LUMASCOPE_PIXEL_CODE PixelBits pattern_bits(Pattern kind, Rgb colour, PixelFormat format) {
  PixelBits bits = nearest_pixel(colour, format);
  if (kind == Pattern::noise && format.has_alpha()) {
    const float alpha = pattern::noise(std::bit_cast<std::uint32_t>(colour.r), 0).r;
    // Real images have much of both ends, which floats would never hit by chance.
    bits[3] = nearest_bits(alpha < 0.125F ? 0 : alpha > 0.875F ? 1 : alpha, format.type);
  }
  return bits;
}

/// Calls `use.template operator()<Kind>()` for the pattern chosen at run time.
template <std::size_t Row = 0, class Use>
void with_pattern(Pattern chosen, Use use) {
  if constexpr (Row < std::size(kPatterns)) {
    if (chosen == kPatterns[Row].value) return use.template operator()<kPatterns[Row].value>();
    with_pattern<Row + 1>(chosen, use);
  }
}

}  // namespace lumascope
