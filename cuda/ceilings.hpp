#pragma once

// Passes that show how fast memory alone would let a kernel be. They take memory aligned to 16
// bytes, and leave out the last bytes that make no whole vector.

#include <cuda_runtime_api.h>

#include <cstddef>

namespace lumascope::cuda {

/// `sink` is somewhere that it may write one byte.
cudaError_t launch_read_only(const void* memory, std::size_t bytes, void* sink,
                             cudaStream_t stream);
cudaError_t launch_write_only(void* memory, std::size_t bytes, cudaStream_t stream);
/// A copy that goes on reading or writing to the end of the longer of the two.
cudaError_t launch_same_bytes(const void* input, std::size_t input_bytes, void* output,
                              std::size_t output_bytes, cudaStream_t stream);

}  // namespace lumascope::cuda
