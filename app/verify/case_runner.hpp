#pragma once

#include "verify/run_checker.hpp"

namespace lumascope {

/// One pattern at one size, and how a kernel did in its runs of it.
struct SweepCase {
  Size size;
  Pattern pattern = Pattern::noise;
  std::optional<std::uint32_t> seed;  ///< Nothing for an image that no flag can make again.
  Audit audit;
  bool unrepeatable = false;      ///< Two runs on one input gave different results.
  bool keeps_old_result = false;  ///< It was wrong on a new image, with its last result in place.
  bool keeps_addresses = false;   ///< It was wrong when its images moved.
  std::string fault;
  bool pitched = false;  ///< Its rows were padded.
  std::string image;     ///< The file that stood in for a pattern, if one did.

  /// Whether it failed in a way that the viewer's frames would show.
  bool fails_visibly() const { return !audit.passed() || !fault.empty(); }
  bool passed() const {
    return !fails_visibly() && !unrepeatable && !keeps_old_result && !keeps_addresses;
  }
  /// Whether its counts say something of the kernel's indexing. Those after a crash do not, nor
  /// after an overrun that has spoilt the input, and special values bring failures of their own.
  bool is_evidence() const {
    const bool is_spoilt = audit.guards.overrun > 0 && audit.guards.input_modified;
    return fault.empty() && !is_spoilt && pattern != Pattern::special;
  }
};

/// Null if there is none. Of equal sizes, the first.
template <class Test>
const SweepCase* smallest_where(const std::vector<SweepCase>& cases, Test test) {
  const SweepCase* smallest = nullptr;
  for (const SweepCase& one : cases) {
    if (std::invoke(test, one) &&
        (smallest == nullptr || one.size.pixels() < smallest->size.pixels()))
      smallest = &one;
  }
  return smallest;
}

/// Runs one kernel on case after case. A fault ends only its case.
class CaseRunner {
 public:
  CaseRunner(Backend& backend, Kernel& kernel, std::uint32_t seed, std::stop_token stop)
      : backend_(backend), kernel_(kernel), seed_(seed), stop_(std::move(stop)) {}

  Backend& backend() const { return backend_; }
  Kernel& kernel() const { return kernel_; }
  const std::stop_token& stop() const { return stop_; }

  /// Two checked runs. Throws CapacityError if the size does not fit.
  SweepCase run(const Problem& problem, Size size, Pattern pattern = Pattern::noise) {
    return run(problem, size, {pattern, seed_});
  }
  /// The same with another seed, and perhaps with padded rows.
  SweepCase run(const Problem& problem, Size size, const PatternSpec& spec, bool pitched = false);
  /// The same on an image or a pattern.
  SweepCase run_on(const Problem& problem, const Source& source, bool pitched = false);
  // These three go on from the case that was just run, and do nothing if they could not judge it.
  /// Gives it a new image and leaves its output as it is, as a real pipeline would.
  void run_over_old_result(const Problem& problem, SweepCase& result);
  /// Puts unmapped pages at each end of its input in turn.
  void run_fenced(const Problem& problem, SweepCase& result);
  /// Gives it images of the same size at other addresses.
  void run_moved(const Problem& problem, SweepCase& result);

  /// It lasts until the next call of anything here.
  Workspace workspace_for(const Layout& layout);

  int hangs() const { return hangs_; }
  /// How long the second run of the last case took, the first having loaded or compiled its code.
  double seconds_per_run() const { return seconds_per_run_; }

 private:
  void noting_faults(SweepCase& result, const std::function<void()>& launch);

  Backend& backend_;
  Kernel& kernel_;
  std::uint32_t seed_;
  std::stop_token stop_;
  Buffer buffer_;
  int hangs_ = 0;
  double seconds_per_run_ = 0;
};

}  // namespace lumascope
