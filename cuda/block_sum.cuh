#pragma once

#include <cstdint>

namespace lumascope::cuda {

/// Adds every thread's part to `*sum` in device memory, with one global atomic for the block.
/// All threads of a one-dimensional block must call it.
__device__ __forceinline__ void add_block_to(std::uint64_t* sum, std::uint64_t part) {
  __shared__ std::uint64_t of_warp[32];
  for (int lanes = 16; lanes > 0; lanes /= 2) part += __shfl_down_sync(~0U, part, lanes);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = part;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (unsigned warp = 1; warp < blockDim.x / 32; ++warp) part += of_warp[warp];
  if (part != 0) atomicAdd(reinterpret_cast<unsigned long long*>(sum), part);
}

}  // namespace lumascope::cuda
