// The magnitude of the Sobel gradient, written to be obviously right. Beyond the edge, the nearest
// pixel repeats.
//
//   lumascope photo.jpg --reference reference.cpp --kernel broken.cu
//
// lumascope: --pixels gray32f

#include <algorithm>
#include <cmath>
#include <cstddef>

extern "C" void solve(const float* in, float* out, int width, int height) {
  const auto index = [&](int x, int y) {
    const std::size_t row = std::clamp(y, 0, height - 1);
    return row * width + std::clamp(x, 0, width - 1);
  };
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      double across = 0;
      double down = 0;
      for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
          const double value = in[index(x + dx, y + dy)];
          across += value * dx * (dy == 0 ? 2 : 1);
          down += value * dy * (dx == 0 ? 2 : 1);
        }
      }
      out[index(x, y)] = static_cast<float>(std::sqrt(across * across + down * down));
    }
  }
}
