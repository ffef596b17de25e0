// A grid-stride loop: the grid is smaller than the image and steps across it, so any grid is right
// for any size. Here each thread takes two steps of four pixels.

#include "cuda/techniques/rows.cuh"

namespace lumascope::cuda {
namespace {

constexpr unsigned kThreads = 512;

__global__ void __launch_bounds__(kThreads) gridstride_kernel(Rows rows) {
  const unsigned step = gridDim.x * kThreads * 4;
  unsigned x = (blockIdx.x * kThreads + threadIdx.x) * 4;
#pragma unroll 1
  for (; x < rows.vector_width; x += step) {
    const float4* from = rows.rgb4(x);
    *rows.gray4(x) = rows.weigh(from[0], from[1], from[2]);
  }
#pragma unroll 1
  for (; x < rows.width; x += step) rows.convert_scalars(x);
}

}  // namespace

cudaError_t launch_gridstride(const GrayJob& job, cudaStream_t stream) {
  return launch_rows(gridstride_kernel, job, kThreads, 8, stream);
}

}  // namespace lumascope::cuda
