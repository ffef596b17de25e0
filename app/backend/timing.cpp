#include "backend/timing.hpp"

namespace lumascope {

double LaunchTimer::time(Backend& backend, const Trial& trial,
                         const std::function<void(int slot)>& launch) {
  const auto enqueue = [&] {
    if (trial.timing == Timing::cold) backend.flush_cache();
    int slot = trial.first_slot;
    while (slot < trial.first_slot + trial.lead_in()) launch(slot++);
    backend.mark(Moment::kernel_begin);
    while (slot <= trial.last_slot()) launch(slot++);
    backend.mark(Moment::kernel_end);
  };

  for (;; ++blocked_holds_) {
    // Lines marked to be kept survive a flush, and would tax whichever kernel came next.
    backend.reset_cache_hints();
    if (launch_blocks()) {
      enqueue();
      backend.wait();
      break;
    }
    if (backend.run_held(enqueue)) {
      blocked_holds_ = 0;
      break;
    }
  }
  return backend.microseconds(Moment::kernel_begin, Moment::kernel_end) / trial.launches;
}

}  // namespace lumascope
