#pragma once

// Half the job each: together they show how fast memory alone would let a kernel be. Both take
// memory aligned to 16 bytes, and leave out the last bytes that make no whole vector.

#include <cuda_runtime_api.h>

#include <cstddef>

namespace lumascope::cuda {

/// `sink` is somewhere that it may write one byte.
cudaError_t launch_read_only(const void* memory, std::size_t bytes, void* sink,
                             cudaStream_t stream);
cudaError_t launch_write_only(void* memory, std::size_t bytes, cudaStream_t stream);

}  // namespace lumascope::cuda
