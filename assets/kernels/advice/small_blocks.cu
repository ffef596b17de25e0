// A multiprocessor holds only so many blocks, however small they are.
//
//   lumascope --bench --size 4096 --kernel small_blocks.cu --sweep ADVISED=0,1

#ifndef ADVISED
#define ADVISED 0
#endif

constexpr int kThreads = ADVISED ? 256 : 32;

__global__ void gray(const float* rgb, float* out, size_t pixels) {
  const size_t i = static_cast<size_t>(blockIdx.x) * kThreads + threadIdx.x;
  if (i < pixels)
    out[i] = 0.2989F * rgb[3 * i] + 0.5870F * rgb[3 * i + 1] + 0.1140F * rgb[3 * i + 2];
}

extern "C" void solve(const float* rgb, float* out, int width, int height) {
  const size_t pixels = static_cast<size_t>(width) * height;
  gray<<<(pixels + kThreads - 1) / kThreads, kThreads>>>(rgb, out, pixels);
}
