#include "cuda/techniques/rows.cuh"

namespace lumascope::cuda {
namespace {

constexpr unsigned kThreads = 256;

// Both leave out the last pixels of a row, at most three, that make no whole vector.

__global__ void read_kernel(Rows rows) {
  const unsigned first = blockIdx.x * kThreads * 3 + threadIdx.x;
  const unsigned vectors = rows.vector_width / 4 * 3;
  float4 loaded[3] = {};
  for (unsigned i = 0, at = first; i < 3; ++i, at += kThreads) {
    if (at < vectors) loaded[i] = rows.rgb4(0)[at];
  }
  // A store that all but never happens keeps the loads from being optimised away.
  const float4 gray = rows.weigh(loaded[0], loaded[1], loaded[2]);
  if (gray.x + gray.y + gray.z + gray.w == -1.2345e30F) *rows.gray(0) = 0;
}

__global__ void write_kernel(Rows rows) {
  const unsigned x = (blockIdx.x * kThreads + threadIdx.x) * 4;
  // Varied values, since memory can be faster on constant ones.
  const auto value = static_cast<float>(x * 2654435761U);
  if (x < rows.vector_width) *rows.gray4(x) = {value, value * 0.3F, value * 0.7F, value * 1.1F};
}

}  // namespace

cudaError_t launch_read_only(const GrayJob& job, cudaStream_t stream) {
  return launch_rows(read_kernel, job, kThreads, 4, stream);
}

cudaError_t launch_write_only(const GrayJob& job, cudaStream_t stream) {
  return launch_rows(write_kernel, job, kThreads, 4, stream);
}

}  // namespace lumascope::cuda
