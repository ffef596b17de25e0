#include "byte_flaws.hpp"

extern "C" void solve(const Input* rgb, unsigned char* gray, int width, int height) {
  const std::size_t pixels = static_cast<std::size_t>(width) * height;
  for (std::size_t i = 0; i < pixels; ++i) gray[i] = convert_pixel(rgb, i, pixels);
}
