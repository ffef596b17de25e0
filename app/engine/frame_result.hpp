#pragma once

#include "engine/series.hpp"
#include "verify/empty_pass.hpp"
#include "verify/sweep.hpp"

namespace lumascope {

/// Whether the job's oracle makes a result of its own, once it has been opened.
inline bool has_reference(const Job& job) {
  return !job.reference().empty() && !job.is_unjudged();
}

/// "1920×1080", or "1920×1080 → 640×640".
inline std::string sizes_text(const Job& job) {
  const Size from = job.source().size;
  const Size to = job.part().output == 0 ? job.out_size() : job.output().size;
  return from == to || from.pixels() == 0 ? to_string(from)
                                          : formatted("{} → {}", to_string(from), to_string(to));
}

/// Whether a kernel can run, and if not, why. A built-in kernel always has its build.
struct KernelStatus {
  bool building = false;
  bool has_build = false;
  std::optional<Error>
      build_error;             ///< With has_build, the last good kernel runs on, and is stale.
  std::optional<Error> fault;  ///< Of a run. The kernel does not run again for this job.
  /// If that was the kernel's fault, on a clip. It does run again on another frame.
  std::shared_ptr<const Frame> faulted_frame;
  /// There is a reference, and it cannot judge: it is still being built, or has this error.
  bool lacks_reference = false;
  std::optional<Error> reference_error;
  KernelProfile profile;
  /// From the save that led to this build to its first verdict.
  std::optional<double> save_to_verdict_seconds;

  // What is found out about a kernel file in the background.
  bool awaits_sweep = false;
  std::shared_ptr<const SweepReport> sweep;  ///< Of the running build, as it is judged now.

  /// Whether no sweep is due, or it has passed in full.
  bool is_swept() const { return !awaits_sweep && (!sweep || sweep->verdict() == Check::passed); }
  bool fails_elsewhere() const { return sweep && sweep->verdict() == Check::failed; }
  /// Null until a .cu file has passed its sweep.
  std::shared_ptr<const CostByLine> cost() const { return sweep ? sweep->profile.cost : nullptr; }
  /// The caveats and the sweep's notes, each once.
  Sentences notes() const {
    Sentences all = profile.caveats;
    for (const std::string& note : sweep ? sweep->notes : Sentences{}) {
      if (std::ranges::count(all, note) == 0) all.push_back(note);
    }
    return all;
  }
  bool can_run() const { return has_build && !fault && !lacks_reference; }
  /// The one that matters most, if there is any.
  const std::optional<Error>& error() const {
    return reference_error ? reference_error : build_error ? build_error : fault;
  }
  bool operator==(const KernelStatus&) const = default;
};

/// How a result is made ready for display. None of this bears on its verdict.
struct DisplayOptions {
  Range histogram_range;
  std::optional<ErrorScale> marks;  ///< Set while the error map is on show.
  float error_range = 1;            ///< The error, in stored values, that gets the strongest mark.

  bool operator==(const DisplayOptions&) const = default;
};

/// The few pixels that the UI prints, of the input on show and of the output.
struct ProbeAreas {
  static constexpr std::int64_t kMostPixels = 16384;  ///< In each.

  Rect input;
  Rect output;

  bool operator==(const ProbeAreas&) const = default;
};

/// The unit values of those pixels, in host memory. Each list is in rows.
struct Probe {
  ProbeAreas areas;
  PixelFormat input_format;  ///< What the input on show was rounded into.
  std::vector<Rgb> source;
  std::vector<float> result;  ///< Its first channel.
  // Unless the job is a gray, the very samples as well, and those of any reference.
  std::vector<PixelBits> written;
  std::vector<PixelBits> expected;
  std::vector<PixelBits> leeway;  ///< As InspectionJob has it.
};

/// Where the device's time went in one run, in microseconds.
struct RunTimes {
  double source = 0;  ///< Writing the input, the poison and the guard bands.
  double flush = 0;   ///< Getting ready for a cold launch; 0 if another process did that.
  TrialTime kernel;
  double verify = 0;
  /// What the yardstick takes on the same images; 0 for a gray kernel that is no .cu file.
  double yardstick = 0;
  bool is_disturbed = false;  ///< The background check or the debugger used the device too.
};

/// All that is known after one frame. It never changes: the next frame makes another.
struct FrameResult {
  Job job;
  KernelStatus status;

  // The rest is of the run on show, which for a slow or paused kernel began in an earlier frame.
  std::int64_t run_number = 0;
  std::optional<Examination> examination;  ///< Nothing if there is no result to show.
  DisplayOptions display;
  RunTimes times;
  /// The untimed run that came before it, if there was one and it failed.
  std::optional<Audit> failed_first_run;
  /// The launch's other outputs, and the other images of its batch, if one of those failed.
  std::optional<Audit> failed_other_parts;
  Probe probe;
  std::shared_ptr<const Series> series;  ///< Of an output that is no picture.
  /// The unit values that should be black and white, if those of the format would not do.
  std::optional<Range> fitted_range;
  /// There is no examination, but the pictures of an earlier run are still there. They keep the
  /// canvas from going blank while a slider moves, or while a run is late.
  bool is_outdated = false;

  bool has_output() const { return examination || is_outdated; }
  std::optional<Audit> audit() const {
    return examination ? std::optional(examination->audit()) : std::nullopt;
  }
  /// Says why there can be no verdict, if the kernel is right by one reading and wrong by another,
  /// or if its PASS would prove nothing.
  std::optional<Error> doubt() const {
    const std::optional<Error>& found =
        status.error() || !status.sweep ? status.error() : status.sweep->error;
    if (found) return found->code() == ErrorCode::in_doubt ? found : std::nullopt;
    // The sweep cannot use a golden image, so this frame is all the evidence.
    if (!job.oracle().is_for_one_input() || !examination || !examination->audit().passed() ||
        status.fails_elsewhere())
      return std::nullopt;
    return PassEvidence(job, examination->audit()).why_empty(job);
  }
};

}  // namespace lumascope
