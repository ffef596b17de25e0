// One pixel a thread. Accesses coalesce, but each thread has only 12 bytes in flight, which is too
// little to hide the latency of fast memory.

#include "cuda/techniques/rows.cuh"

namespace lumascope::cuda {
namespace {

constexpr unsigned kThreads = 256;

__global__ void naive_kernel(Rows rows) {
  const unsigned x = blockIdx.x * kThreads + threadIdx.x;
  if (x >= rows.width) return;
  const float* pixel = rows.rgb(x);
  *rows.gray(x) = rows.weigh(pixel[0], pixel[1], pixel[2]);
}

}  // namespace

cudaError_t launch_naive(const GrayJob& job, cudaStream_t stream) {
  return launch_rows(naive_kernel, job, kThreads, 1, stream);
}

}  // namespace lumascope::cuda
