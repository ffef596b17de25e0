#include "backend/timing.hpp"

namespace lumascope {

TrialTime LaunchTimer::time(const Trial& trial, const Launch& launch, const TrialHooks& hooks) {
  return trial.timing == Timing::gpumode ? time_one_by_one(trial, launch, hooks)
                                         : time_held(trial, launch, hooks);
}

TrialTime LaunchTimer::time_held(const Trial& trial, const Launch& launch,
                                 const TrialHooks& hooks) {
  bool cache_warm = false;
  const auto enqueue = [&] {
    if (trial.timing == Timing::cold) cache_warm = !clock_.flush_cache(trial.flush);
    int slot = trial.first_slot;
    while (slot < trial.first_slot + trial.lead_in()) launch(slot++);
    clock_.mark(Moment::kernel_begin);
    while (slot <= trial.last_slot()) launch(slot++);
    clock_.mark(Moment::kernel_end);
    hooks.after_stop();
  };

  for (;; ++blocked_holds_) {
    hooks.before_attempt();
    // Lines marked to be kept survive a flush, and would tax whichever kernel came next.
    clock_.reset_cache_hints();
    if (launch_blocks()) {
      enqueue();
      queue_.wait();
      break;
    }
    if (clock_.run_held(enqueue)) {
      blocked_holds_ = 0;
      break;
    }
  }
  return {clock_.microseconds(Moment::kernel_begin, Moment::kernel_end) / trial.launches,
          cache_warm};
}

TrialTime LaunchTimer::time_one_by_one(const Trial& trial, const Launch& launch,
                                       const TrialHooks& hooks) {
  // The evaluator runs one kernel in a fresh process. Here others take turns with it, so what they
  // left is cleared once, and the lead-in then leaves the cache as this kernel's own launches do.
  clock_.reset_cache_hints();
  TrialTime mean;
  for (int i = -trial.lead_in(); i < trial.launches; ++i) {
    hooks.between_launches(i + trial.lead_in());
    mean.cache_warm = !clock_.flush_cache(trial.flush);
    clock_.mark(Moment::kernel_begin);
    launch(trial.first_slot);
    clock_.mark(Moment::kernel_end);
    if (i == trial.launches - 1) hooks.after_stop();
    queue_.wait();
    if (i >= 0)
      mean.microseconds +=
          clock_.microseconds(Moment::kernel_begin, Moment::kernel_end) / trial.launches;
  }
  return mean;
}

}  // namespace lumascope
