#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lumascope {

inline constexpr std::int64_t kMaxSide = 65535;
inline constexpr std::int64_t kMaxPixels = std::int64_t{1} << 30;

/// Of an image or a window, in pixels.
struct Size {
  int width = 0;
  int height = 0;

  constexpr std::int64_t pixels() const { return std::int64_t{width} * height; }
  bool operator==(const Size&) const = default;
};

/// A pixel, counted from the top left.
struct Point {
  int x = 0;
  int y = 0;

  bool operator==(const Point&) const = default;
};

/// A block of pixels.
struct Rect {
  Point origin;
  Size size;

  constexpr bool contains(Point p) const {
    return p.x >= origin.x && p.y >= origin.y && p.x < origin.x + size.width &&
           p.y < origin.y + size.height;
  }
  bool operator==(const Rect&) const = default;
};

template <class T>
constexpr T ceil_div(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T value, T multiple) {
  return ceil_div(value, multiple) * multiple;
}

/// Throws InputError unless an image of this size is within the limits.
Size checked_size(std::int64_t width, std::int64_t height);

/// Reads "WxH", or "N" for a square.
Size parse_size(std::string_view text);

/// "1920×1080".
std::string to_string(Size size);

}  // namespace lumascope
