// A reference whose result in colour is plain to see: the input at half its brightness.

#include <cstddef>

extern "C" void solve(const float* in, float* out, int width, int height) {
  for (std::size_t i = 0; i < std::size_t{3} * width * height; ++i) out[i] = in[i] / 2;
}
