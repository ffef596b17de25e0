// Each warp loads 96 vectors contiguously, so every request is for whole lines. They land in the
// wrong lanes for the arithmetic, and shared memory regroups them into four pixels a lane.

#include "cuda/techniques/rows.cuh"

namespace lumascope::cuda {
namespace {

constexpr unsigned kThreads = 128;

__global__ void smem_kernel(Rows rows) {
  __shared__ float4 staging[kThreads * 3];
  const unsigned lane = threadIdx.x % 32;
  const unsigned x = (blockIdx.x * kThreads + threadIdx.x) * 4;
  const unsigned warp_x = x - 4 * lane;
  if (warp_x + 128 > rows.vector_width) return rows.convert_scalars(x);

  const float4* from = rows.rgb4(warp_x) + lane;
  const float4 loaded[] = {from[0], from[32], from[64]};
  float4* tile = staging + 3 * (threadIdx.x - lane);
  for (unsigned i = 0; i < 3; ++i) tile[lane + 32 * i] = loaded[i];
  // Lanes need not run in step, so the barrier is not optional.
  __syncwarp();
  *rows.gray4(x) = rows.weigh(tile[3 * lane], tile[3 * lane + 1], tile[3 * lane + 2]);
}

}  // namespace

cudaError_t launch_smem(const GrayJob& job, cudaStream_t stream) {
  return launch_rows(smem_kernel, job, kThreads, 4, stream);
}

}  // namespace lumascope::cuda
