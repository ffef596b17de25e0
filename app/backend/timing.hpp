#pragma once

#include "backend/backend.hpp"

namespace lumascope {

enum class Timing {
  cold,       ///< One launch, after the cache has been flushed.
  sustained,  ///< Launches back to back, after a lead-in that brings the cache to a steady state.
};
inline constexpr Named<Timing> kTimings[] = {{"cold", Timing::cold},
                                             {"sustained", Timing::sustained}};

/// One timed sample. Each launch takes the next slot, so none finds its data in the cache.
struct Trial {
  Timing timing = Timing::cold;
  int first_slot = 0;
  int launches = 1;

  int lead_in() const { return timing == Timing::cold ? 0 : ceil_div(launches, 4); }
  int last_slot() const { return first_slot + lead_in() + launches - 1; }
};

/// The one timing routine, for built-in kernels and, in their own process, for users' kernels.
/// Use one timer for one kernel, and run the kernel once first so that its code is loaded.
class LaunchTimer {
 public:
  /// How often time() may run a trial. One held run can fail by chance, when the host is
  /// descheduled or loads a module.
  static constexpr int kMostAttempts = 4;

  /// Microseconds a launch.
  double time(Backend& backend, const Trial& trial, const std::function<void(int slot)>& launch);

  /// Whether the kernel's launch code waits for the device, so that times include a round trip.
  bool launch_blocks() const { return blocked_holds_ == kMostAttempts - 1; }

 private:
  int blocked_holds_ = 0;
};

}  // namespace lumascope
