#include "backend/cuda_queue.hpp"

#include <thread>

#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace lumascope {

CudaQueue::CudaQueue(int ordinal, Stream stream) : ordinal_(ordinal) {
  use_on_this_thread();
  if (stream == Stream::legacy) return;
  cudaStream_t created = nullptr;
  check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), "cudaStreamCreate");
  own_stream_.reset(created);
}

void CudaQueue::use_on_this_thread() {
  check(cudaSetDevice(ordinal_), "cudaSetDevice");
}

void CudaQueue::wait() {
  // Polled, because CUDA's own waits have no timeout. A sleep always overruns, so there is none
  // within the time that the largest frames take.
  const Stopwatch waiting;
  cudaError_t status = cudaSuccess;
  while ((status = cudaStreamQuery(stream())) == cudaErrorNotReady) {
    if (waiting.seconds() > kDeviceTimeoutSeconds) abandon_device("CUDA");
    if (waiting.seconds() > 10e-3) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  check(status, "cudaStreamQuery");
}

void CudaQueue::copy(PixelView from, PixelSpan to) {
  check(cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, to.row_bytes(), to.rows(),
                          cudaMemcpyDefault, stream()),
        "cudaMemcpy2DAsync");
}

void CudaQueue::copy_bytes(const std::byte* from, std::byte* to, std::size_t count) {
  check(cudaMemcpyAsync(to, from, count, cudaMemcpyDefault, stream()), "cudaMemcpyAsync");
}

}  // namespace lumascope
