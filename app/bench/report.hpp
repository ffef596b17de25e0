#pragma once

#include "backend/device_info.hpp"
#include "backend/timing.hpp"
#include "bench/race.hpp"
#include "core/statistics.hpp"
#include "engine/advice.hpp"
#include "kernel/kernel_profile.hpp"
#include "verify/audit.hpp"
#include "verify/sweep_report.hpp"

namespace lumascope {

/// What all the kernels in one race had in common.
struct RaceConditions {
  Size size;
  Timing timing = Timing::cold;
  bool cache_warm = false;
  bool throttled = false;
  std::string image;  ///< The file that was loaded; empty for a pattern.
  int buffers = 1;    ///< How many copies of the images the launches went round.
  int launches = 1;   ///< How many were timed together.

  /// The time of a pass that only reads, writes or copies.
  struct Ceiling {
    std::string name;
    std::int64_t bytes = 0;
    double median_us = 0;
  };
  std::vector<Ceiling> ceilings;
  /// Reading alone plus writing alone; 0 where that is no bound.
  double floor_us = 0;

  bool ranks_by_mean() const { return timing == Timing::gpumode; }
};

inline std::string label_of(const std::string& image, Size size) {
  return image.empty() ? to_string(size) : formatted("{} ({})", image, to_string(size));
}

/// Where the time of a whole frame goes, in microseconds.
struct FrameParts {
  std::string transport;
  double source = 0;
  double flush = 0;
  double kernel = 0;
  double verify = 0;
  double draw = 0;
  /// Not measured, but what is left of the frame's time: switching between the APIs, any copies,
  /// and whatever else the device waited for.
  double handover = 0;
  std::optional<double> images_over_dense;  ///< The kernel's cold time on shared images over dense.
};

/// How one kernel did in one race.
struct BenchRow {
  std::string kernel;
  std::size_t race = 0;  ///< Index into BenchReport::races.
  bool pitched = false;
  bool has_own_process = false;
  std::optional<Summary> time;  ///< In microseconds; nothing after a fault.
  Audit audit;
  std::string fault;
  std::optional<Error> doubt;  ///< Why a PASS would prove nothing.
  int rank = 0;                ///< 0 for a kernel that is wrong.
  std::string rival;
  SpeedComparison against_rival;
  std::optional<FrameParts> frame;
  Job job;  ///< That it was judged by.
  KernelProfile profile;
  /// Among the variants of a sweep.
  enum class Place { other, winner, tie } place = Place::other;
  std::optional<Distance> distance;  ///< Of a .cu file that is right, or any under a reference.
  Sentences advice;

  Check verdict() const {
    if (!fault.empty() || !audit.passed()) return Check::failed;
    return doubt ? Check::not_run : Check::passed;
  }
  bool passed() const { return verdict() == Check::passed; }
  /// What a row that has not passed says of itself.
  std::string complaint() const {
    return !fault.empty() ? fault : doubt ? doubt->what() : to_string(audit, job);
  }
  int sorting_rank() const { return rank > 0 ? rank : INT32_MAX; }
  /// "1.054× smem: faster", or empty without a rival.
  std::string standing() const;
  /// The same on dense rows and on padded ones.
  std::string variant() const { return label_with(kernel, profile.parameters); }
  std::string label() const { return variant() + (pitched ? " (pitched)" : ""); }
  /// Whether it has not passed in one of these rows.
  bool fails_among(std::span<const BenchRow> rows) const {
    return std::ranges::any_of(
        rows, [&](const BenchRow& row) { return !row.passed() && row.variant() == variant(); });
  }
};

/// All that one run of --bench measured.
struct BenchReport {
  DeviceInfo device;
  Job job;
  StopRule rule;
  double timer_step_us = 0;
  std::vector<RaceConditions> races;
  std::vector<BenchRow> rows;
  /// Of `tuned`, where it ran beside kernel files unasked. Only the summary shows them.
  std::vector<BenchRow> yardstick_rows;
  std::vector<ClipReport> clips;  ///< Of each kernel, on every frame.
  std::vector<SkippedSize> left_out;
  std::vector<std::string> notes;

  Check verdict() const {
    Check all =
        std::ranges::any_of(left_out, &SkippedSize::is_needed) ? Check::not_run : Check::passed;
    for (const BenchRow& row : rows) all = both_checks(all, row.verdict());
    for (const ClipReport& clip : clips) all = both_checks(all, clip.verdict());
    return all;
  }
  void leave_out(const SkippedSize& skipped) {
    const auto is_same = [&](const SkippedSize& one) {
      return one.size == skipped.size && one.image == skipped.image && one.reason == skipped.reason;
    };
    if (std::ranges::none_of(left_out, is_same)) left_out.push_back(skipped);
  }
  /// The row must have a time.
  double gbps_of(const BenchRow& row) const {
    return gigabytes_per_second(job.bytes_moved(races[row.race].size),
                                row.time.value_or(Summary{}).median);
  }
  /// What went wrong, what was left out, then the notes.
  std::vector<std::string> remarks() const;
  void note(const std::string& text) {
    if (std::ranges::count(notes, text) == 0) notes.push_back(text);
  }
};

inline constexpr Named<Standing> kStandings[] = {{"faster", Standing::faster},
                                                 {"indistinguishable", Standing::indistinguishable},
                                                 {"slower", Standing::slower}};

/// What a ranking goes by, and the differences that are too small to mean anything.
struct RankingRule {
  double timer_step_us = 0;
  double process_offset_us = 0;  ///< Applies as well unless both kernels run in one process.
  bool by_mean = false;          ///< And not by the median.
};

/// Fails the rows whose launches cannot have moved their bytes in the time measured, even with all
/// the help that the cache could give.
void refuse_impossible_times(std::span<BenchRow> rows, const RaceConditions& race,
                             const DeviceInfo& device, const Job& job);

/// Gives the right rows of one race their rank and their standing against the best of the others,
/// and a sweep's variants their place. `times[i]` are the samples of `rows[i]`.
void rank(std::span<BenchRow> rows, std::span<const std::vector<double>> times,
          const RankingRule& rule);

/// Reading alone plus writing alone counts two launches, and reads and writes that cannot overlap.
/// On small images right kernels beat it, and then it bounds nothing.
bool is_a_bound(double floor_us, std::span<const BenchRow> rows);

/// Aligned tables, for a terminal.
std::string to_string(const BenchReport& report);

}  // namespace lumascope
