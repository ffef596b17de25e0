#pragma once

#include <cstdint>

#include "core/host_device.hpp"

namespace lumascope {

/// A buffer's fingerprint is the sum of this over its 32-bit words, so threads can take any order.
/// Changing any one word changes it.
LUMASCOPE_PIXEL_CODE std::uint64_t word_fingerprint(std::uint64_t index, std::uint32_t word) {
  const std::uint64_t mixed = ((index << 32U) | word) * 0x9E3779B97F4A7C15ULL;
  return (mixed ^ (mixed >> 29U)) * 0xBF58476D1CE4E5B9ULL;
}

}  // namespace lumascope
