#pragma once

#include <deque>

#include "engine/devices.hpp"
#include "engine/engine.hpp"
#include "engine/live_kernel.hpp"

namespace lumascope {

/// The verdicts on a run of frames, so that a failure in one of many is not lost.
struct FrameTally {
  std::int64_t frames = 0;
  std::int64_t failed = 0;
  Audit audit;  ///< Of the first frame that failed, or else the last.
};

/// Runs the chosen kernel on the chosen source, frame after frame, and keeps what came of it.
/// Change either only between end_frame() and the next begin_frame().
class Runner {
 public:
  /// `patient` frames wait for a user's kernel however long it takes; a window cannot.
  Runner(Devices& devices, WorkerOptions options, bool patient);

  /// Each throws, and changes nothing, if the source does not fit or the kernel does not exist.
  void set_source(Source source);
  void set_kernel(const std::string& name_or_file);
  void rebuild_kernel();

  /// Of size 0×0 until the first is set.
  const Source& source() const { return source_; }
  const std::string& kernel() const { return kernel_; }
  const WorkerOptions& worker_options() const { return options_; }
  /// Null for a built-in kernel.
  const LiveKernel::Status* kernel_status() const { return live_ ? &live_->status() : nullptr; }

  /// Notices saves and finished builds. True if there is something new to show.
  bool poll();
  /// Whether frames are needed even while paused, to bring in a result.
  bool is_behind() const;

  /// Enqueues a frame. With `advance`, the kernel runs, on a scene that many seconds later.
  void begin_frame(std::optional<double> advance, Scrutiny scrutiny, Rect probe);
  void end_frame();

  /// Null before the first source.
  gfx::Pictures* pictures() const { return engine_.transport(); }
  /// Whether the result image of the frame under way is the present kernel's.
  bool has_result() const { return has_result_; }
  bool has_marks() const { return has_marks_; }
  const FrameReport& report() const { return engine_.report(); }
  /// Nothing unless the last frame shows a result of the present kernel.
  std::optional<Audit> audit() const;
  /// Since the kernel, source or criteria last changed.
  const FrameTally& tally() const { return tally_; }
  /// Whether one of those frames failed, or the kernel did not build or has a fault.
  bool has_failed() const;
  /// What is wrong with a user's kernel, in sentences.
  std::vector<std::string> diagnosis() const;
  GrayImage read_result() { return engine_.read_result(); }

  std::deque<double> kernel_times;  ///< Microseconds, of recent frames, oldest first.
  static constexpr std::size_t kHistoryFrames = 240;
  /// Their median, which holds still enough to read; nothing without an audit().
  std::optional<double> kernel_microseconds() const;
  bool is_cache_warm() const;

 private:
  void forget_results();
  void add_to_tally(const FrameReport& frame);
  void run_builtin(FrameJob& job);
  void run_live(FrameJob& job, bool wanted);

  Backend& backend_;
  WorkerOptions options_;
  bool patient_;
  Source source_;
  Source shown_;
  std::string kernel_;
  const Builtin* builtin_ = nullptr;
  std::unique_ptr<LiveKernel> live_;
  std::optional<LiveKernel::Run> delivered_;
  Stopwatch running_;
  Weights weights_;
  bool outdated_ = true;
  bool has_result_ = false;
  bool has_marks_ = false;
  bool has_audit_ = false;
  Damage damage_;
  FrameTally tally_;
  std::pair<Source, Criteria> tallied_;
  std::shared_ptr<const ValueSample> diagnosed_;
  std::vector<std::string> value_findings_;
  Engine engine_;
};

}  // namespace lumascope
