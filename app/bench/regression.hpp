#pragma once

#include <algorithm>
#include <optional>

#include "bench/baseline.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"

namespace lumascope {

/// Separate runs differ by more than the samples within one: two H100s by 0.8%, for instance.
inline constexpr double kRunToRunShare = 0.02;

/// Without a threshold, this is the change that noise must not be able to hide.
inline constexpr double kTellingShare = 0.1;
/// A noisy comparison is measured once more, with this many times the budget. A burst of other work
/// does not move the quartiles once it fills less than a quarter of the race.
inline constexpr int kLongerBudget = 4;

/// One result of this run, beside the same of an earlier one.
struct TimeChange {
  PastResult before;
  double now_us = 0;
  double allowed_us = 0;  ///< The difference that does not count.
  /// It is neither slower nor faster beyond the noise, and yet it may have changed by much.
  bool is_too_noisy = false;

  double share() const { return now_us / before.median_us - 1; }
  Standing standing() const;
};

/// What --compare found.
struct Regressions {
  std::vector<TimeChange> changes;
  std::vector<PastResult> not_run;  ///< Earlier results for which this run has no time.
  std::optional<double> threshold_percent;
  bool was_measured_longer = false;
  /// They may set how much work there is, or only how it is done, so the times are still compared.
  bool has_other_arguments = false;

  std::int64_t too_noisy() const {
    return std::ranges::count_if(changes, &TimeChange::is_too_noisy);
  }
  /// "REGRESSION", "within noise" and so on.
  const char* judgement(const TimeChange& change) const;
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

/// One line that says how many results are too noisy to tell. Empty if none is.
std::string describe_noise(const Regressions& found);

/// Its kernel, its size and its timing.
Sentences naming_cells(const PastResult& result);

}  // namespace lumascope
