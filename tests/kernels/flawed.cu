#include <cstdio>
#include <cstdlib>

#include "flaws.hpp"

__global__ void flawed_kernel(const float* rgb, float* gray, int width, int height, int run) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (kFlaw == Flaw::prints && i == 0) printf("} chatter\n");
  // A few seconds at most, so that the GPU comes back whatever happens to the test.
  if (kFlaw == Flaw::hangs_on_13_wide && width == 13) {
    for (const long long start = clock64(); clock64() - start < 5'000'000'000;) {
    }
  }
  if (i < static_cast<std::size_t>(width) * height) convert_pixel(rgb, gray, i, width, height, run);
}

extern "C" void solve(const float* rgb, float* gray, int width, int height) {
  static int run = 0;
  if (kFlaw == Flaw::aborts) std::abort();
  if (kFlaw == Flaw::copies_its_input) {
    void* copy = nullptr;
    if (cudaMalloc(&copy, 3 * sizeof(float) * width * height) != cudaSuccess) return;
    cudaFree(copy);
  }
  flawed_kernel<<<(width * height + 255) / 256, 256>>>(rgb, gray, width, height, ++run);
}
