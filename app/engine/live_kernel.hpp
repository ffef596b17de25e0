#pragma once

#include "engine/convert.hpp"
#include "engine/file_watch.hpp"
#include "engine/source.hpp"
#include "engine/task.hpp"
#include "worker/user_kernel.hpp"

namespace lumascope {

/// A kernel file in the viewer. It is rebuilt on each save and run off the frame's thread, so
/// neither a compiler nor a hang can freeze the window.
class LiveKernel {
 public:
  struct Status {
    bool building = false;
    bool has_build = false;
    std::string build_error;  ///< With has_build, the last good kernel runs on, and is stale.
    std::string fault;        ///< It does not run again until the next save or retry().
    std::vector<std::string> caveats;

    bool can_run() const { return has_build && fault.empty(); }
    bool operator==(const Status&) const = default;
  };

  struct Run {
    Source source;
    GrayView gray;  ///< In the back end's memory, and valid until the next start().
    double microseconds = 0;
    Damage damage;
  };

  LiveKernel(std::filesystem::path file, WorkerOptions options, DeviceInfo device);

  const Status& status() const { return status_; }
  /// Null until the first run of a build.
  const std::shared_ptr<const ValueSample>& value_sample() const { return sample_; }

  /// Notices saves and finished builds. True when a new build has taken over.
  bool poll();
  void rebuild();
  void retry() { status_.fault.clear(); }

  bool is_running() const { return run_.pending(); }
  /// Does nothing if it is running or cannot run.
  void start(const Source& source);
  /// The run, if it ends within `patience` and without a fault.
  std::optional<Run> finish(std::chrono::milliseconds patience);

 private:
  /// A kernel with all that its runs touch. Only one thread at a time uses it.
  struct Build {
    std::stop_source stop;
    std::unique_ptr<UserKernel> kernel;
    std::string error;
    std::unique_ptr<Backend> backend;
    Workspace workspace;
    std::shared_ptr<const ValueSample> sample;

    Run run(const Source& source);
  };

  std::filesystem::path file_;
  WorkerOptions options_;
  DeviceInfo device_;
  FileWatch watch_;
  Status status_;
  std::shared_ptr<const ValueSample> sample_;
  std::unique_ptr<Build> current_;
  Task<Run> run_;
  Task<void> retiring_;
  Task<std::unique_ptr<Build>> build_;
};

}  // namespace lumascope
