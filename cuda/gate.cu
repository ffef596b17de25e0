#include "cuda/gate.hpp"

#include <cstdint>

namespace lumascope::cuda {
namespace {

constexpr std::uint64_t kPatienceNanoseconds = 50'000'000;

__device__ std::uint64_t nanoseconds() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void gate_kernel(Gate* gate) {
  const std::uint64_t start = nanoseconds();
  while (gate->open == 0) {
    if (nanoseconds() - start > kPatienceNanoseconds) {
      gate->timed_out = 1;
      return;
    }
  }
}

}  // namespace

cudaError_t launch_gate(Gate* gate, cudaStream_t stream) {
  gate_kernel<<<1, 1, 0, stream>>>(gate);
  return cudaGetLastError();
}

}  // namespace lumascope::cuda
