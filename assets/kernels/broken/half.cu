// Broken on purpose: the sum goes through half precision, which has three decimal digits.

#include <cuda_fp16.h>

__global__ void to_gray(const float* rgb, float* gray, size_t pixels) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= pixels) return;
  const float sum = 0.2989F * rgb[3 * i] + 0.5870F * rgb[3 * i + 1] + 0.1140F * rgb[3 * i + 2];
  gray[i] = __half2float(__float2half(sum));
}

extern "C" void solve(const float* rgb, float* gray, int width, int height) {
  to_gray<<<(width * height + 255) / 256, 256>>>(rgb, gray, static_cast<size_t>(width) * height);
}
