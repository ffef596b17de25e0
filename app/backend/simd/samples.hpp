#pragma once

// The C++ types that store samples, and rounding into them.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "lumascope/pixel_format.hpp"

namespace lumascope::simd {

using Half = _Float16;

/// The upper half of a float.
struct Bfloat16 {
  static constexpr std::uint16_t kNan = 0x7FC0;
  std::uint16_t bits;

  explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }
};

/// Calls `use` with a value of the C++ type that stores such a sample.
template <class Use>
auto with_sample_type(SampleType type, const Use& use) {
  switch (type) {
    case SampleType::u8: return use(std::uint8_t{});
    case SampleType::u16: return use(std::uint16_t{});
    case SampleType::f16: return use(Half{});
    case SampleType::bf16: return use(Bfloat16{});
    default: return use(float{});
  }
}

/// Rounds to the nearest, and ties to even. Integers saturate, and NaN makes them 0.
template <class Sample>
Sample round_to(float value) {
  if constexpr (std::is_integral_v<Sample>) {
    constexpr float kWhite = std::numeric_limits<Sample>::max();
    return value > 0 ? static_cast<Sample>(std::rint(std::min(value, kWhite))) : 0;
  } else if constexpr (std::is_same_v<Sample, Bfloat16>) {
    if (std::isnan(value)) return {Bfloat16::kNan};
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return {static_cast<std::uint16_t>((bits + 0x7FFFU + (bits >> 16U & 1U)) >> 16U)};
  } else {
    return static_cast<Sample>(value);
  }
}

}  // namespace lumascope::simd
