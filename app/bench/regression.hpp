#pragma once

#include "bench/baseline.hpp"

namespace lumascope {

/// Separate runs differ by more than the samples within one: two H100s by 0.8%, for instance.
inline constexpr double kRunToRunShare = 0.02;

/// What --compare found.
struct Regressions {
  int compared = 0;
  int regressed = 0;
  std::string table;
};

/// A result has regressed if its median has grown by more than both runs' spread between the
/// quartiles, plus kRunToRunShare, plus `resolution_us`: the timer's step and the offset that there
/// can be between any two processes.
Regressions find_regressions(const Baseline& before, const Baseline& now, double resolution_us);

}  // namespace lumascope
