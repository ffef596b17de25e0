#pragma once

#include <cuda_runtime_api.h>

namespace lumascope::cuda {

/// Holds a stream while the host enqueues behind it, so that what follows runs without gaps.
/// It lives in pinned host memory.
struct Gate {
  volatile int open;
  volatile int timed_out;  ///< The host never came: it was itself waiting for the stream.
};

cudaError_t launch_gate(Gate* gate, cudaStream_t stream);

}  // namespace lumascope::cuda
