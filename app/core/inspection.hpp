#pragma once

#include <array>

#include "core/marks.hpp"
#include "core/verdict.hpp"
#include "core/view.hpp"

namespace lumascope {

struct Range {
  float low = 0;
  float high = 1;

  bool operator==(const Range&) const = default;
};

/// Statistics of the values that a kernel wrote.
struct ValueSummary {
  double sum = 0;
  float min = INFINITY;
  float max = -INFINITY;
  std::uint32_t finite = 0;
  std::uint32_t nans = 0;
  std::uint32_t infs = 0;

  constexpr double mean() const { return sum / finite; }

  LUMASCOPE_PIXEL_CODE void merge(const ValueSummary& other) {
    sum += other.sum;
    if (other.min < min) min = other.min;
    if (other.max > max) max = other.max;
    finite += other.finite;
    nans += other.nans;
    infs += other.infs;
  }
};

/// One pass over a source and its result: it judges every pixel and makes the histogram.
struct InspectionJob {
  RgbView rgb;
  GrayView gray;
  Criteria criteria;
  Range histogram_range;
  MarkSpan marks;  ///< Filled for the error map unless null.
  ErrorScale mark_scale = ErrorScale::tolerance;
};

inline constexpr int kHistogramBins = 64;

/// What adds up across pixels, threads and blocks.
struct Tally {
  static constexpr int kNoBin = -1;

  Verdict verdict;
  ValueSummary values;

  LUMASCOPE_PIXEL_CODE void merge(const Tally& other) {
    verdict.merge(other.verdict);
    values.merge(other.values);
  }

  /// Takes in one pixel, marks it, and returns its histogram bin.
  LUMASCOPE_PIXEL_CODE int add(const InspectionJob& job, Point at, const float* rgb, float gray) {
    const PixelError error = judge(rgb, gray, job.criteria);
    verdict.add(static_cast<std::uint32_t>(at.y) * job.gray.size.width + at.x, error);
    if (job.marks.data != nullptr) *job.marks.at(at) = mark_of(error, job.mark_scale);
    if (!std::isfinite(gray)) [[unlikely]] {
      values.infs += std::isinf(gray) ? 1 : 0;
      values.nans += std::isnan(gray) && error.outcome != Outcome::unwritten ? 1 : 0;
      return kNoBin;
    }
    values.merge({gray, gray, gray, 1});
    // In halves, so that the span of the whole float range does not overflow.
    const float low = job.histogram_range.low / 2;
    const float bin = (gray / 2 - low) * (kHistogramBins / (job.histogram_range.high / 2 - low));
    return bin >= kHistogramBins ? kHistogramBins - 1 : bin > 0 ? static_cast<int>(bin) : 0;
  }
};

struct Inspection : Tally {
  std::array<std::uint32_t, kHistogramBins> histogram{};
};

}  // namespace lumascope
