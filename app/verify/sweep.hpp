#pragma once

#include "core/progress.hpp"
#include "verify/reproduction.hpp"

namespace lumascope {

/// All that a sweep found out about one kernel.
struct SweepReport {
  std::string kernel;
  std::vector<SweepCase> cases;  ///< Smallest first.
  Sentences diagnosis;
  Sentences notes;
  Reproduction reproduction;
  std::string build_error;
  std::string reference_error;  ///< Why the viewer could not sweep, if the reference is to blame.
  Problem problem;
  KernelProfile profile;
  bool was_interrupted = false;  ///< Then it may have found a fault, but vouches for nothing.

  /// Null if there is none.
  const SweepCase* smallest_failure() const {
    return smallest_where(cases, std::not_fn(&SweepCase::passed));
  }
  std::int64_t failures() const { return std::ranges::count(cases, false, &SweepCase::passed); }
  /// Then it has found no fault, but vouches for nothing.
  bool was_left_out() const { return cases.empty() && build_error.empty(); }
  std::string label() const { return label_with(kernel, profile.parameters); }
  bool passed() const { return build_error.empty() && smallest_failure() == nullptr; }
};

/// A fault ends its case, and the other patterns at that size, but not the sweep. Throws
/// CapacityError if no size fits, and InterruptedWith<SweepReport> when it is asked to stop.
SweepReport run_sweep(Backend& backend, Kernel& kernel, const SweepPlan& plan,
                      const Progress& progress, const std::stop_token& stop = {});

/// Whether a sweep would pass. It stops at the first failure, and explains nothing.
bool passes_sweep(CaseRunner& runner, const SweepPlan& plan);

/// "PASS in all 232 cases", "FAIL in 3 of 232 cases".
std::string summary_of(const SweepReport& report);

/// The failing cases as a table, then the diagnosis.
std::string to_string(const SweepReport& report);

}  // namespace lumascope
