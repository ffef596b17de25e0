#pragma once

#include <span>
#include <vector>

namespace lumascope {

struct Interval {
  double low = 0;
  double high = 0;
};

struct Summary {
  int count = 0;
  double median = 0;
  double mean = 0;
  double min = 0;
  Interval confidence;  ///< Holds the true median with 95% confidence.
  Interval quartiles;

  /// Half the confidence interval, as a share of the median.
  double noise() const { return (confidence.high - confidence.low) / (2 * median); }
};

/// `samples` must not be empty.
Summary summarise(std::vector<double> samples);

enum class Standing { faster, indistinguishable, slower };

struct Comparison {
  double speedup = 1;  ///< The rival's time over ours.
  Standing standing = Standing::indistinguishable;
};

/// Compares times taken in the same rounds, pair by pair, so that drift cancels. A difference
/// counts if it holds at 99.9% confidence and is more than `resolution`.
Comparison compare_paired(std::span<const double> ours, std::span<const double> rival,
                          double resolution);

}  // namespace lumascope
