#pragma once

#include <algorithm>
#include <optional>

#include "bench/baseline.hpp"
#include "core/statistics.hpp"

namespace lumascope {

/// Separate runs differ by more than the samples within one: two H100s by 0.8%, for instance.
inline constexpr double kRunToRunShare = 0.02;

/// One result of this run, beside the same of an earlier one.
struct TimeChange {
  PastResult before;
  double now_us = 0;
  double allowed_us = 0;  ///< The difference that does not count.

  double share() const { return now_us / before.median_us - 1; }
  Standing standing() const;
};

/// What --compare found.
struct Regressions {
  std::vector<TimeChange> changes;
  std::vector<PastResult> not_run;  ///< Earlier results for which this run has no time.
  std::optional<double> threshold_percent;

  std::int64_t count() const {
    return std::ranges::count(changes, Standing::slower, &TimeChange::standing);
  }
};

/// A result has regressed if its median has grown by more than the noise plus kRunToRunShare or,
/// with a threshold, by more than the noise and more than that. The noise is both runs' spread
/// between the quartiles, plus `resolution_us`: the timer's step and the offset that there can be
/// between any two processes.
Regressions find_regressions(const Baseline& before, const Baseline& now, double resolution_us,
                             std::optional<double> threshold_percent = {});

/// "1 regression in 4 results", a table, and a line on what was not run.
std::string to_string(const Regressions& found);

}  // namespace lumascope
