#pragma once

#include "core/size.hpp"

namespace lumascope {

inline constexpr int kBytesReadPerPixel = 12;
inline constexpr int kBytesWrittenPerPixel = 4;
inline constexpr int kBytesPerPixel = kBytesReadPerPixel + kBytesWrittenPerPixel;

/// With 1 GB = 1e9 bytes.
constexpr double gigabytes_per_second(Size size, double microseconds,
                                      int bytes_per_pixel = kBytesPerPixel) {
  return static_cast<double>(size.pixels() * bytes_per_pixel) / microseconds / 1e3;
}

}  // namespace lumascope
