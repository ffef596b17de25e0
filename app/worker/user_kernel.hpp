#pragma once

#include <stop_token>

#include "backend/kernel.hpp"
#include "worker/kernel_file.hpp"
#include "worker/process.hpp"
#include "worker/protocol.hpp"

namespace lumascope {

/// The kernel was still running at the timeout.
class KernelHang : public KernelError {
 public:
  using KernelError::KernelError;
};

/// A user's kernel file, run in a child process so that its crashes and hangs end only the child.
/// After a fault, the next call starts a new child.
/// A request through `stop` makes the call in progress throw Interrupted.
class UserKernel final : public Kernel {
 public:
  UserKernel(std::filesystem::path file, WorkerOptions options, DeviceInfo device,
             std::stop_token stop = {});

  /// Builds and loads it. Call this once, first.
  void load();
  /// The file and the headers that it includes, as far as load() got.
  std::vector<std::filesystem::path> sources() const;

  std::string name() const override { return file_.filename(); }
  Placement placement() const override { return Placement::shared; }
  std::optional<std::string> refusal(const Layout& layout) const override;
  void run(const Workspace& workspace, const Weights& weights) override;
  double time(const Workspace& workspace, const Trial& trial, const Weights& weights) override;
  std::vector<std::string> caveats() const override;

 private:
  void start_child();
  void load_in_child();
  double request(worker::Request::Action action, const Workspace& workspace, const Trial& trial);
  worker::Reply exchange(const worker::Request& request, double timeout_seconds);

  std::filesystem::path file_;
  KernelLanguage language_;
  WorkerOptions options_;
  DeviceInfo device_;
  std::stop_token stop_;
  std::vector<std::filesystem::path> headers_;
  std::filesystem::path loadable_;
  double seconds_per_launch_ = 0;
  bool child_has_timed_ = false;
  bool launch_blocks_ = false;
  bool returned_own_tensor_ = false;
  Buffer imported_;  ///< Must outlive the child's mapping of it, hence the order of members.
  std::unique_ptr<worker::Process> child_;
};

/// A built-in kernel by name, or a kernel file built and loaded.
std::unique_ptr<Kernel> open_kernel(const std::string& name, Backend& backend,
                                    const WorkerOptions& options, const std::stop_token& stop = {});

}  // namespace lumascope
