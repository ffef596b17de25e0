// Broken on purpose: it reads three planes, as for a CHW tensor, from interleaved pixels.

#include <cstddef>

extern "C" void solve(const float* rgb, float* gray, int width, int height) {
  const std::size_t pixels = static_cast<std::size_t>(width) * height;
  for (std::size_t i = 0; i < pixels; ++i) {
    gray[i] = 0.2989F * rgb[i] + 0.5870F * rgb[pixels + i] + 0.1140F * rgb[2 * pixels + i];
  }
}
