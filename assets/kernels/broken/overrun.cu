// Broken on purpose: the last block has no bounds check. Every pixel is right, and whatever lies
// after the image is overwritten. Try --check.

#include <cstddef>

__global__ void to_gray(const float* rgb, float* gray) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  gray[i] = 0.2989F * rgb[3 * i] + 0.5870F * rgb[3 * i + 1] + 0.1140F * rgb[3 * i + 2];
}

extern "C" void solve(const float* rgb, float* gray, int width, int height) {
  to_gray<<<(width * height + 255) / 256, 256>>>(rgb, gray);
}
