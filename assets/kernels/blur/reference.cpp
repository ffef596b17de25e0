// A 3×3 box blur, written to be obviously right. Beyond the edge, the nearest pixel repeats.
//
//   lumascope --reference reference.cpp --kernel broken.cu
//
// lumascope: --pixels rgb32f:rgb32f

#include <algorithm>
#include <cstddef>

extern "C" void solve(const float* in, float* out, int width, int height) {
  const auto index = [&](int x, int y, int channel) {
    const std::size_t row = std::clamp(y, 0, height - 1);
    return (row * width + std::clamp(x, 0, width - 1)) * 3 + channel;
  };
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (int channel = 0; channel < 3; ++channel) {
        double sum = 0;
        for (int dy = -1; dy <= 1; ++dy) {
          for (int dx = -1; dx <= 1; ++dx) sum += in[index(x + dx, y + dy, channel)];
        }
        out[index(x, y, channel)] = static_cast<float>(sum / 9);
      }
    }
  }
}
