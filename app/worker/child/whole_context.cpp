#include "worker/child/whole_context.hpp"

namespace lumascope::worker {
namespace {

/// Through the runtime, so that the library loads where there is no driver.
template <class Function>
Function driver_function(const char* name) {
  constexpr unsigned kCuda12Point5 = 12050;
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, kCuda12Point5, cudaEnableDefault), name);
  if (function == nullptr) throw DeviceError("the NVIDIA driver lacks {}: update it", name);
  return reinterpret_cast<Function>(function);
}

/// The driver's codes are the runtime's.
void check_driver(CUresult status, const char* call) {
  check(static_cast<cudaError_t>(status), call);
}

}  // namespace

WholeContextClock::WholeContextClock(const DeviceInfo& device, CudaQueue& queue,
                                     Allocator& allocator)
    : CudaClock(device, queue, allocator),
      record_context_(driver_function<decltype(record_context_)>("cuCtxRecordEvent")),
      hold_context_(driver_function<decltype(hold_context_)>("cuCtxWaitEvent")) {
  check_driver(driver_function<decltype(&cuCtxGetCurrent)>("cuCtxGetCurrent")(&context_),
               "cuCtxGetCurrent");
}

void WholeContextClock::join_all_streams() {
  check_driver(record_context_(context_, all_work_.get()), "cuCtxRecordEvent");
  check(cudaStreamWaitEvent(stream(), all_work_.get()), "cudaStreamWaitEvent");
}

void WholeContextClock::mark(Moment moment) {
  join_all_streams();
  CudaClock::mark(moment);
  check_driver(hold_context_(context_, event(moment)), "cuCtxWaitEvent");
}

void WholeContextQueue::wait() {
  // No timeout here: the program keeps the time, and kills us.
  check(cudaDeviceSynchronize(), "the kernel");
}

}  // namespace lumascope::worker
