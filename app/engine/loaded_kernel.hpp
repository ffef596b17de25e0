#pragma once

#include <stop_token>

#include "engine/frame_result.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope {

/// One run for the viewer to make.
struct RunOrder {
  Source source;
  Problem problem;
  int generation = 0;  ///< Each gets a new workspace.
  /// The shown images, for a kernel that can work in them. Any other gets a workspace of its own.
  std::optional<Workspace> shown;
};

/// A run that has been made, and is waiting to be examined.
struct FinishedRun {
  RunOrder order;
  RunTimes times;
  std::optional<Audit> failed_first_run;
  std::vector<std::string> caveats;
  KernelProfile profile;
};

/// One build of a kernel in the viewer, with all that its runs touch. Only one thread at a time
/// uses it.
class LoadedKernel {
 public:
  /// Builds and loads it; error() says if that failed. A kernel in another process gets a back end
  /// of its own on the device of `frames`, so that it can run while that one draws. `warm` is
  /// a process for it that has been started ahead, or null.
  LoadedKernel(const KernelSpec& spec, const Formats& formats, Backend& frames,
               std::shared_ptr<worker::Worker> warm, const std::stop_token& cancel);
  LoadedKernel(const LoadedKernel&) = delete;
  LoadedKernel& operator=(const LoadedKernel&) = delete;
  ~LoadedKernel();

  const Kernel& kernel() const { return *kernel_; }
  /// Empty if it can run.
  const std::string& error() const { return error_; }

  /// A checked run, timed cold.
  FinishedRun run(const RunOrder& order, const std::stop_token& cancel);
  /// Examines the last run, which must have finished.
  Examination examine(const Problem& problem, const DisplayRequest& display);
  /// That of the last run.
  const RunChecker& checker() const { return *checker_; }

 private:
  Backend& backend() { return own_backend_ ? *own_backend_ : frames_; }
  /// Returns the audit of a first run.
  Audit make_checker(const RunOrder& order);
  double time_yardstick(const Problem& problem);

  Backend& frames_;
  std::unique_ptr<Backend> own_backend_;
  std::stop_source stop_;
  std::unique_ptr<Kernel> kernel_;
  std::string error_;
  std::unique_ptr<RunChecker> checker_;
  std::optional<int> checker_generation_;  ///< Nothing after a run that failed.
  /// What only the untimed runs at this size could see. It holds for the timed ones as well.
  GuardReport first_guards_;
  double yardstick_us_ = 0;
};

}  // namespace lumascope
