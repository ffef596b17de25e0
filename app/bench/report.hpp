#pragma once

#include "backend/timing.hpp"
#include "bench/race.hpp"
#include "core/bandwidth.hpp"
#include "core/statistics.hpp"
#include "engine/audit.hpp"

namespace lumascope {

/// What was measured together, in one race.
struct Heat {
  Size size;
  Timing timing = Timing::cold;
  bool cache_warm = false;
  bool throttled = false;
  std::string image;  ///< The file that was loaded; empty for a pattern.

  struct Ceiling {
    std::string name;
    int bytes_per_pixel = 0;
    double median_us = 0;
  };
  std::vector<Ceiling> ceilings;
  double floor_us = 0;  ///< Reading alone plus writing alone.
};

inline std::string label_of(const std::string& image, Size size) {
  return image.empty() ? to_string(size) : formatted("{} ({})", image, to_string(size));
}

/// Where the time of a whole frame goes, in microseconds.
struct FrameParts {
  std::string transport;
  double source = 0;
  double kernel = 0;
  double verify = 0;
  double draw = 0;
  double handover = 0;  ///< The rest: switching between the APIs, and any copies.
  std::optional<double> images_over_dense;  ///< The kernel's cold time on shared images over dense.
};

struct BenchRow {
  std::string kernel;
  std::size_t heat = 0;  ///< Index into BenchReport::heats.
  bool pitched = false;
  std::optional<Summary> time;  ///< In microseconds; nothing after a fault.
  Audit audit;
  std::string fault;
  int rank = 0;  ///< 0 for a kernel that is wrong.
  std::string rival;
  Comparison against_rival;
  std::optional<FrameParts> frame;

  bool passed() const { return fault.empty() && audit.passed(); }
  /// "1.054× smem: faster", or empty without a rival.
  std::string standing() const;
  std::string label() const { return pitched ? kernel + " (pitched)" : kernel; }
};

struct BenchReport {
  DeviceInfo device;
  Criteria criteria;
  StopRule rule;
  std::vector<Heat> heats;
  std::vector<BenchRow> rows;
  std::vector<std::string> notes;

  bool passed() const { return std::ranges::all_of(rows, &BenchRow::passed); }
  /// What went wrong, then the notes.
  std::vector<std::string> remarks() const;
  void note(const std::string& text) {
    if (std::ranges::count(notes, text) == 0) notes.push_back(text);
  }
};

inline constexpr Named<Standing> kStandings[] = {{"faster", Standing::faster},
                                                 {"indistinguishable", Standing::indistinguishable},
                                                 {"slower", Standing::slower}};

/// Gives the right rows of one race their rank and their standing against the best of the others.
/// `times[i]` are the samples of `rows[i]`.
void rank(std::span<BenchRow> rows, std::span<const std::vector<double>> times,
          const DeviceInfo& device);

/// Aligned tables, for a terminal.
std::string to_string(const BenchReport& report);

}  // namespace lumascope
