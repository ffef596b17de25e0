// A pixel is a float3, which needs no alignment beyond a float's. That is three 4-byte loads, so
// each thread takes four pixels, a whole grid apart, to have enough bytes in flight.

#include "cuda/techniques/rows.cuh"

namespace lumascope::cuda {
namespace {

constexpr unsigned kThreads = 1024;

__global__ void __launch_bounds__(kThreads) float3_kernel(Rows rows) {
  const unsigned first = blockIdx.x * kThreads + threadIdx.x;
  const unsigned step = gridDim.x * kThreads;
  // Every load comes before the first store, so that none waits for another.
  float3 pixels[4];
  for (unsigned i = 0, x = first; i < 4; ++i, x += step) {
    if (x < rows.width) pixels[i] = *reinterpret_cast<const float3*>(rows.rgb(x));
  }
  for (unsigned i = 0, x = first; i < 4; ++i, x += step) {
    if (x < rows.width) *rows.gray(x) = rows.weigh(pixels[i].x, pixels[i].y, pixels[i].z);
  }
}

}  // namespace

cudaError_t launch_float3(const GrayJob& job, cudaStream_t stream) {
  return launch_rows(float3_kernel, job, kThreads, 4, stream);
}

}  // namespace lumascope::cuda
