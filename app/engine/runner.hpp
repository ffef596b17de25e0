#pragma once

#include "engine/live_kernel.hpp"
#include "engine/live_reference.hpp"
#include "engine/shown_images.hpp"

namespace lumascope {

/// What the viewer wants of one frame.
struct FrameRequest {
  /// With this, the kernel runs, on a scene that many seconds later. Without it, the kernel runs
  /// only if its last result is out of date.
  std::optional<double> advance;
  std::optional<ErrorScale> marks;  ///< Set while the error map is on show.
  Rect probe;                       ///< At most Probe::kMostPixels.
  bool shows_reference = false;     ///< In place of the source.
};

/// The back end's half of every frame: it runs the chosen kernel on the chosen source, has the run
/// examined, and leaves it in the shown images.
class Runner {
 public:
  /// With `waits_for_kernel`, a frame waits for a user's kernel however long that takes. A window
  /// cannot, and shows the last result meanwhile. With `checks_other_sizes`, each build of a
  /// kernel file gets a BackgroundCheck.
  Runner(Devices& devices, bool waits_for_kernel, bool checks_other_sizes);

  /// Has a file judge every kernel from now on, in these formats. Call this before anything else.
  void use_reference(const KernelSpec& spec, const Formats& formats);
  /// Null if there is none.
  const KernelSpec* reference() const { return reference_ ? &reference_->spec() : nullptr; }

  /// Both throw, and change nothing, if the source does not fit or the kernel does not exist.
  /// A kernel must be set first.
  void set_kernel(const KernelSpec& spec, const Problem& problem);
  void set_source(Source source);
  void set_weights(const Weights& weights);
  /// The kernel if it is a file, and any reference.
  void rebuild();

  const KernelSpec& kernel() const { return kernel_->spec(); }
  /// When the kernel's file was last read, as change_time() gives times; 0 for a built-in kernel.
  std::int64_t kernel_read_at() const { return kernel().is_file() ? kernel_->build_began() : 0; }
  /// The one that was set, unless the kernel is a bare one and has brought its own.
  const Problem& problem() const { return problem_; }
  /// Of size 0×0 until the first is set.
  const Source& source() const { return source_; }
  /// Null until then too.
  gfx::Pictures* pictures() const { return shown_.pictures(); }

  /// Notices saves and finished builds. True if there is something new to show.
  bool poll();
  /// Whether a kernel is being built or swept, or an old one cleared away.
  bool is_preparing();
  /// Whether frames are needed even while paused, to bring in a result.
  bool is_behind() const;

  /// Says that run_frame() comes next, with a run. The GPU then starts its slow switch from Vulkan
  /// to CUDA while the host is still busy.
  void announce_run();
  /// Returns when the back end has finished the frame.
  void run_frame(const FrameRequest& request);
  /// Of the last frame, unless what has happened since has put that out of date.
  const std::shared_ptr<const FrameResult>& result() const { return result_; }
  /// A copy of the result on show, in the problem's output format.
  PackedImage read_result();

 private:
  /// The kernel's, with what there is to say of the reference.
  KernelStatus status() const;
  std::optional<FinishedRun> finish_run();
  void start_generation(bool is_new_job);
  void adopt_problem();
  void check_in_background();
  void start_run();
  bool has_lost_result() const;
  bool is_present(const Source& source, const Problem& problem) const;
  void examine(FrameResult& frame, const DisplayOptions& options);

  Backend& backend_;
  bool waits_for_kernel_;
  bool checks_other_sizes_;
  ShownImages shown_;
  Disposer disposer_;
  std::unique_ptr<LiveKernel> kernel_;
  std::optional<LiveReference> reference_;
  std::string reference_fault_;  ///< It stands until the next save or source.
  /// The source or the build has changed since the run under way began, so its faults are no news.
  bool is_run_superseded_ = false;
  Problem given_problem_;
  std::optional<Problem> adopted_problem_;
  Problem problem_;
  Source source_;
  bool outdated_ = true;  ///< No run of this kernel, problem and source has started yet.
  bool is_run_disturbed_ = false;
  Stopwatch since_start_;
  std::int64_t runs_ = 0;
  std::shared_ptr<const FrameResult> result_ = std::make_shared<FrameResult>();
};

}  // namespace lumascope
