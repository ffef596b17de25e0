#include "worker/child/whole_context.hpp"

namespace lumascope::worker {

WholeContextClock::WholeContextClock(const DeviceInfo& device, CudaQueue& queue,
                                     Allocator& allocator)
    : CudaClock(device, queue, allocator) {
  LUMASCOPE_DRIVER(cuCtxGetCurrent)(&context_);
}

void WholeContextClock::join_all_streams() {
  record_context_(context_, all_work_.get());
  check(cudaStreamWaitEvent(stream(), all_work_.get()), "cudaStreamWaitEvent");
}

void WholeContextClock::mark(Moment moment) {
  join_all_streams();
  CudaClock::mark(moment);
  hold_context_(context_, event(moment));
}

void WholeContextQueue::wait() {
  // No timeout here: the program keeps the time, and kills us.
  check(cudaDeviceSynchronize(), "the kernel");
}

}  // namespace lumascope::worker
