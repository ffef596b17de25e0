// The float4 technique with two promises to the compiler: __ldg says that the input is read-only,
// which allows the non-coherent cache path, and the launch bounds fix the block size.

#include "cuda/techniques/rows.cuh"

namespace lumascope::cuda {
namespace {

constexpr unsigned kThreads = 128;

__global__ void __launch_bounds__(kThreads) ldg_kernel(Rows rows) {
  const unsigned x = (blockIdx.x * kThreads + threadIdx.x) * 4;
  if (x >= rows.vector_width) return rows.convert_scalars(x);
  const float4* from = rows.rgb4(x);
  *rows.gray4(x) = rows.weigh(__ldg(from), __ldg(from + 1), __ldg(from + 2));
}

}  // namespace

cudaError_t launch_ldg(const GrayJob& job, cudaStream_t stream) {
  return launch_rows(ldg_kernel, job, kThreads, 4, stream);
}

}  // namespace lumascope::cuda
