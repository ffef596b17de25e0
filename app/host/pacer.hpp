#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace lumascope::host {

/// Holds a loop to a steady rate, where no swapchain does. A late turn is not made up for.
class Pacer {
 public:
  explicit Pacer(int turns_per_second)
      : period_(Clock::duration(std::chrono::seconds(1)) / turns_per_second) {}

  void wait() {
    due_ = std::max(due_ + period_, Clock::now());
    std::this_thread::sleep_until(due_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::duration period_;
  Clock::time_point due_;
};

}  // namespace lumascope::host
