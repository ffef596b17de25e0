#pragma once

#include "core/progress.hpp"
#include "verify/run_checker.hpp"

namespace lumascope {

/// The sizes at which kernels go wrong, smallest first.
std::vector<Size> awkward_sizes();

/// Its input has more than 2^31 floats, so 32-bit indices overflow.
inline constexpr Size kHugeSize{27001, 26999};

/// What --check tries: every pattern at every size.
struct SweepPlan {
  std::vector<Size> sizes = awkward_sizes();
  std::vector<Pattern> patterns = {Pattern::noise, Pattern::gradient, Pattern::primaries,
                                   Pattern::special};
  std::uint32_t seed = 1;
  Problem problem;
};

/// One pattern at one size, and how the kernel did in two runs of it.
struct SweepCase {
  Size size;
  Pattern pattern = Pattern::noise;
  Audit audit;
  bool unrepeatable = false;  ///< Two runs on one input gave different results.
  std::string fault;

  bool passed() const { return audit.passed() && !unrepeatable && fault.empty(); }
};

/// All that --check found out about one kernel.
struct SweepReport {
  std::string kernel;
  std::vector<SweepCase> cases;  ///< Smallest first.
  std::vector<std::string> diagnosis;
  std::vector<std::string> notes;
  std::string build_error;

  /// Null if there is none.
  const SweepCase* smallest_failure() const;
  bool passed() const { return build_error.empty() && smallest_failure() == nullptr; }
};

/// A fault ends its case, and the other patterns at that size, but not the sweep.
SweepReport run_sweep(Backend& backend, Kernel& kernel, const SweepPlan& plan,
                      const Progress& progress);

/// Sentences on what the failing cases have in common, after those on the kernel's values.
std::vector<std::string> diagnose_cases(const std::vector<SweepCase>& cases, const Formats& formats,
                                        std::vector<std::string> value_findings);

/// The failing cases as a table, then the diagnosis.
std::string to_string(const SweepReport& report);

}  // namespace lumascope
