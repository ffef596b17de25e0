// Four pixels a thread: 48 bytes are exactly three 16-byte loads, and the result is one store.
// A warp's loads are 48 bytes apart, so it leans on L1 to put the lines to full use.

#include "cuda/techniques/rows.cuh"

namespace lumascope::cuda {
namespace {

constexpr unsigned kThreads = 128;

__global__ void float4_kernel(Rows rows) {
  const unsigned x = (blockIdx.x * kThreads + threadIdx.x) * 4;
  if (x >= rows.vector_width) return rows.convert_scalars(x);
  const float4* from = rows.rgb4(x);
  *rows.gray4(x) = rows.weigh(from[0], from[1], from[2]);
}

}  // namespace

cudaError_t launch_float4(const GrayJob& job, cudaStream_t stream) {
  return launch_rows(float4_kernel, job, kThreads, 4, stream);
}

}  // namespace lumascope::cuda
