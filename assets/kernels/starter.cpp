// Copy this file, open it with `lumascope --kernel starter.cpp`, and edit: each save shows the new
// picture, verdict and GB/s. It runs on the cpu back end, so it needs no GPU.

#include <cstddef>

// Both pointers are dense host memory, aligned to 256 bytes; `rgb` is interleaved, RGBRGB.
// The file is built with -O3 -march=native, and --kernel-flags adds to that.
extern "C" void solve(const float* rgb, float* gray, int width, int height) {
  const std::size_t pixels = static_cast<std::size_t>(width) * height;
  for (std::size_t i = 0; i < pixels; ++i) {
    gray[i] = 0.2989F * rgb[3 * i] + 0.5870F * rgb[3 * i + 1] + 0.1140F * rgb[3 * i + 2];
  }
}
