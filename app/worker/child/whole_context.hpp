#pragma once

// A user's kernel launches on streams of its own choosing, so in its process "the queue" has to
// mean all of them.

#include "backend/cuda_clock.hpp"
#include "backend/cuda_driver.hpp"

namespace lumascope::worker {

/// Waits for every stream.
class WholeContextQueue final : public CudaQueue {
 public:
  explicit WholeContextQueue(int ordinal) : CudaQueue(ordinal, Stream::legacy) {}

  void wait() override;
};

/// No stream may start before this clock does, and it stops only when every stream is done. With
/// one stream that costs nothing.
class WholeContextClock final : public CudaClock {
 public:
  WholeContextClock(const DeviceInfo& device, CudaQueue& queue, Allocator& allocator);

  void mark(Moment moment) override;

 private:
  void join_all_streams();

  CUcontext context_ = nullptr;
  DriverFunction<decltype(cuCtxRecordEvent)> record_context_{"cuCtxRecordEvent"};
  DriverFunction<decltype(cuCtxWaitEvent)> hold_context_{"cuCtxWaitEvent"};
  Event all_work_ = make_event(cudaEventDisableTiming);
};

}  // namespace lumascope::worker
