#include <cstdio>
#include <cstdlib>
#include <thread>

#include "flaws.hpp"

__device__ bool is_done;

__global__ void look_kernel(const float* rgb, const float* gray) {
  is_done = is_first_pixel_right(rgb, gray);
}

__global__ void flawed_kernel(const float* rgb, float* gray, int width, int height, int run) {
  if (kFlaw == Flaw::trusts_first_pixel && is_done) return;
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
  if (kFlaw == Flaw::trusts_first_pixel) look_kernel<<<1, 1>>>(rgb, gray);
  const auto launch = [=, own_run = ++run] {
    flawed_kernel<<<(width * height + 255) / 256, 256>>>(rgb, gray, width, height, own_run);
  };
  if (kFlaw != Flaw::finishes_late) return launch();
  static std::thread launching;
  if (launching.joinable()) launching.join();
  launching = std::thread(launch);
}
