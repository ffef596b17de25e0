#pragma once

#include "backend/cuda_check.hpp"
#include "backend/queue.hpp"

namespace lumascope {

/// A CUDA stream on one device.
class CudaQueue : public Queue {
 public:
  enum class Stream {
    own,     ///< A new one, which waits for no other.
    legacy,  ///< The default stream, which users' kernels launch on unless they say otherwise.
  };
  CudaQueue(int ordinal, Stream stream);

  int ordinal() const { return ordinal_; }
  cudaStream_t stream() const { return own_stream_ ? own_stream_.get() : cudaStreamLegacy; }

  void use_on_this_thread() final;
  void wait() override;
  void copy(PixelView from, PixelSpan to) override;
  void copy_bytes(const std::byte* from, std::byte* to, std::size_t count) override;

 private:
  int ordinal_;
  CudaOwned<cudaStream_t, cudaStreamDestroy> own_stream_;
};

}  // namespace lumascope
