// Broken on purpose: it works in groups of four and forgets the pixels left over.
// Every round size hides that. Try --check, or --size 1001 --view error.

#include <cstddef>

extern "C" void solve(const float* rgb, float* gray, int width, int height) {
  const std::size_t groups = static_cast<std::size_t>(width) * height / 4;
  for (std::size_t i = 0; i < 4 * groups; ++i) {
    gray[i] = 0.2989F * rgb[3 * i] + 0.5870F * rgb[3 * i + 1] + 0.1140F * rgb[3 * i + 2];
  }
}
