#include "cuda/ceilings.hpp"

#include <algorithm>

namespace lumascope::cuda {
namespace {

constexpr unsigned kThreads = 256;
constexpr unsigned kLoadsPerThread = 3;

unsigned blocks_for(std::size_t vectors, unsigned per_block) {
  return vectors == 0 ? 1 : static_cast<unsigned>((vectors + per_block - 1) / per_block);
}

__global__ void read_kernel(const uint4* memory, unsigned vectors, char* sink) {
  const unsigned first = blockIdx.x * kThreads * kLoadsPerThread + threadIdx.x;
  uint4 loaded[kLoadsPerThread] = {};
  for (unsigned i = 0, at = first; i < kLoadsPerThread; ++i, at += kThreads) {
    if (at < vectors) loaded[i] = memory[at];
  }
  unsigned sum = 0;
  for (const uint4& vector : loaded) sum += vector.x + vector.y + vector.z + vector.w;
  // A store that all but never happens keeps the loads from being optimised away.
  if (sum == 0xF00DFACE) *sink = 0;
}

__global__ void write_kernel(uint4* memory, unsigned vectors) {
  const unsigned at = blockIdx.x * kThreads + threadIdx.x;
  // Varied values, since memory can be faster on constant ones.
  const unsigned value = at * 2654435761U;
  if (at < vectors) memory[at] = {value, value * 3, value * 7, value * 11};
}

__global__ void same_bytes_kernel(const uint4* input, unsigned loads, uint4* output,
                                  unsigned stores) {
  const unsigned first = blockIdx.x * kThreads * kLoadsPerThread + threadIdx.x;
  uint4 vectors[kLoadsPerThread];
  for (unsigned i = 0, at = first; i < kLoadsPerThread; ++i, at += kThreads)
    vectors[i] = at < loads ? input[at] : uint4{at, at * 3, at * 7, at * 11};
  for (unsigned i = 0, at = first; i < kLoadsPerThread; ++i, at += kThreads) {
    const uint4 vector = vectors[i];
    if (at < stores) {
      output[at] = vector;
    } else if (vector.x + vector.y + vector.z + vector.w == 0xF00DFACE) {
      // As in read_kernel().
      *reinterpret_cast<char*>(output) = 0;
    }
  }
}

}  // namespace

cudaError_t launch_read_only(const void* memory, std::size_t bytes, void* sink,
                             cudaStream_t stream) {
  const auto vectors = static_cast<unsigned>(bytes / sizeof(uint4));
  read_kernel<<<blocks_for(vectors, kThreads * kLoadsPerThread), kThreads, 0, stream>>>(
      static_cast<const uint4*>(memory), vectors, static_cast<char*>(sink));
  return cudaGetLastError();
}

cudaError_t launch_write_only(void* memory, std::size_t bytes, cudaStream_t stream) {
  const auto vectors = static_cast<unsigned>(bytes / sizeof(uint4));
  write_kernel<<<blocks_for(vectors, kThreads), kThreads, 0, stream>>>(static_cast<uint4*>(memory),
                                                                       vectors);
  return cudaGetLastError();
}

cudaError_t launch_same_bytes(const void* input, std::size_t input_bytes, void* output,
                              std::size_t output_bytes, cudaStream_t stream) {
  const auto loads = static_cast<unsigned>(input_bytes / sizeof(uint4));
  const auto stores = static_cast<unsigned>(output_bytes / sizeof(uint4));
  const unsigned blocks = blocks_for(std::max(loads, stores), kThreads * kLoadsPerThread);
  same_bytes_kernel<<<blocks, kThreads, 0, stream>>>(static_cast<const uint4*>(input), loads,
                                                     static_cast<uint4*>(output), stores);
  return cudaGetLastError();
}

}  // namespace lumascope::cuda
