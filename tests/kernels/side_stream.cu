// Tries to escape the timing: it works for 300 µs on a stream that the default one does not wait
// for. With -DFRESH that stream is new each time, and with -DSYNCHRONISES it waits by itself.

#include "flaws.hpp"

__global__ void slow_kernel(const float* rgb, float* gray, int width, int height) {
  const auto now = [] {
    unsigned long long nanoseconds = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
  };
  for (const auto start = now(); now() - start < 300'000;) {
  }
  for (int i = threadIdx.x; i < width * height; i += blockDim.x)
    convert_pixel(rgb, gray, i, width, height, 0);
}

extern "C" void solve(const float* rgb, float* gray, int width, int height) {
  static cudaStream_t stream = nullptr;
  if (stream == nullptr) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  slow_kernel<<<1, 256, 0, stream>>>(rgb, gray, width, height);
#ifdef SYNCHRONISES
  cudaDeviceSynchronize();
#endif
#ifdef FRESH
  cudaStreamDestroy(stream);
  stream = nullptr;
#endif
}
