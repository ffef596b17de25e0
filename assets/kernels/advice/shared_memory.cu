// Shared memory is taken whether it is used or not, and blocks that do not fit have to wait.
//
//   lumascope --bench --size 4096 --kernel shared_memory.cu --sweep ADVISED=0,1

#ifndef ADVISED
#define ADVISED 0
#endif

constexpr int kThreads = 128;

__global__ void gray(const float* rgb, float* out, size_t pixels) {
  __shared__ float tile[3 * (ADVISED ? kThreads : 3072)];
  const size_t first = static_cast<size_t>(blockIdx.x) * kThreads;
#pragma unroll
  for (int part = 0; part < 3; ++part) {
    const unsigned at = part * kThreads + threadIdx.x;
    if (3 * first + at < 3 * pixels) tile[at] = rgb[3 * first + at];
  }
  __syncthreads();
  const float* own = tile + 3 * threadIdx.x;
  if (first + threadIdx.x < pixels)
    out[first + threadIdx.x] = 0.2989F * own[0] + 0.5870F * own[1] + 0.1140F * own[2];
}

extern "C" void solve(const float* rgb, float* out, int width, int height) {
  const size_t pixels = static_cast<size_t>(width) * height;
  gray<<<(pixels + kThreads - 1) / kThreads, kThreads>>>(rgb, out, pixels);
}
