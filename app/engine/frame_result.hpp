#pragma once

#include "verify/diagnosis/read_map.hpp"
#include "verify/sweep.hpp"

namespace lumascope {

/// Whether a kernel can run, and if not, why. A built-in kernel always has its build.
struct KernelStatus {
  bool building = false;
  bool has_build = false;
  std::string build_error;  ///< With has_build, the last good kernel runs on, and is stale.
  std::string fault;        ///< It does not run again until the next save or source.
  /// There is a reference, and it cannot judge: it is still being built, or has this error.
  bool lacks_reference = false;
  std::string reference_error;
  std::vector<std::string> caveats;
  KernelProfile profile;
  /// From the save that led to this build to its first verdict.
  std::optional<double> save_to_verdict_seconds;

  // What is found out about a kernel file in the background.
  bool awaits_sweep = false;
  std::shared_ptr<const SweepReport> sweep;  ///< Of the running build, for the present problem.
  std::shared_ptr<const ReadMap> reads;  ///< Made only on request, and perhaps for another size.

  /// Whether all is known that will be, and the sweep has run if there is one.
  bool is_swept() const { return !awaits_sweep && !(sweep && sweep->was_left_out()); }
  bool fails_elsewhere() const { return sweep && !sweep->passed(); }
  /// The caveats and the sweep's notes, each once.
  Sentences notes() const {
    Sentences all = caveats;
    for (const std::string& note : sweep ? sweep->notes : Sentences{}) {
      if (std::ranges::count(all, note) == 0) all.push_back(note);
    }
    return all;
  }
  bool can_run() const { return has_build && fault.empty() && !lacks_reference; }
  bool is_broken() const {
    return !build_error.empty() || !fault.empty() || !reference_error.empty();
  }
  bool operator==(const KernelStatus&) const = default;
};

/// How a result is made ready for display. None of this bears on its verdict.
struct DisplayOptions {
  Range histogram_range;
  std::optional<ErrorScale> marks;  ///< Set while the error map is on show.
  float error_range = 1;            ///< The error, in stored values, that gets the strongest mark.
  bool shows_reference = false;     ///< Its picture takes the place of the source's.

  bool operator==(const DisplayOptions&) const = default;
};

/// The unit values of the few pixels that the UI prints, in host memory.
struct Probe {
  static constexpr std::int64_t kMostPixels = 16384;

  Rect area;
  std::vector<Rgb> source;    ///< Each list is in rows.
  std::vector<float> result;  ///< Its first channel.
  // Under a reference, the very samples as well.
  std::vector<PixelBits> written;
  std::vector<PixelBits> expected;

  /// Where a pixel of the image, which must be in the area, is in the lists.
  std::size_t index_of(Point pixel) const {
    return (pixel.y - area.origin.y) * area.size.width + pixel.x - area.origin.x;
  }
};

/// Where the device's time went in one run, in microseconds.
struct RunTimes {
  double source = 0;  ///< Writing the input, the poison and the guard bands.
  double flush = 0;   ///< Getting ready for a cold launch; 0 if another process did that.
  TrialTime kernel;
  double verify = 0;
  /// What the yardstick takes on the same images; 0 for a gray kernel that is no .cu file.
  double yardstick = 0;
  bool is_disturbed = false;  ///< The background check was using the device too.
};

/// All that is known after one frame. It never changes: the next frame makes another.
struct FrameResult {
  /// Rises whenever earlier times stop being comparable: a new kernel, build, size or format.
  int generation = 0;
  int job = 0;  ///< The same, except that a new build of one file leaves it as it is.
  KernelStatus status;

  // The rest is of the run on show, which for a slow or paused kernel began in an earlier frame.
  std::int64_t run_number = 0;
  Source source;
  Problem problem;
  std::optional<Examination> examination;  ///< Nothing if there is no result to show.
  DisplayOptions display;
  RunTimes times;
  /// The untimed run that came before it, if there was one and it failed.
  std::optional<Audit> failed_first_run;
  Probe probe;

  bool shows_reference() const { return examination && display.shows_reference; }
  std::optional<Audit> audit() const {
    return examination ? std::optional(examination->audit()) : std::nullopt;
  }
};

}  // namespace lumascope
