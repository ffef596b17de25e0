// A warp's threads differ in threadIdx.x. If that picks the row, each reads its own cache line.
//
//   lumascope --bench --size 4096 --kernel columns.cu --sweep ADVISED=0,1

#ifndef ADVISED
#define ADVISED 0
#endif

__global__ void gray(const float* rgb, float* out, int width, int height) {
#if ADVISED
  const size_t x = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t y = blockIdx.y * blockDim.y + threadIdx.y;
#else
  const size_t y = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t x = blockIdx.y * blockDim.y + threadIdx.y;
#endif
  if (x >= width || y >= height) return;
  const size_t i = y * width + x;
  out[i] = 0.2989F * rgb[3 * i] + 0.5870F * rgb[3 * i + 1] + 0.1140F * rgb[3 * i + 2];
}
