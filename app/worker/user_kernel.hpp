#pragma once

#include <stop_token>

#include "backend/kernel.hpp"
#include "worker/process.hpp"
#include "worker/protocol.hpp"
#include "worker/relay.hpp"

namespace lumascope {

/// A user's kernel file, run in a child process so that its crashes and hangs end only the child.
/// After a fault, the next call starts a new child. A child that finds the device full makes the
/// call throw CapacityError.
/// A request through `stop` makes the call in progress throw Interrupted.
class UserKernel final : public Kernel {
 public:
  UserKernel(KernelSpec spec, Formats formats, DeviceInfo device, std::stop_token stop = {});

  void load() override;
  std::vector<std::filesystem::path> sources() const override;
  bool has_own_process() const override { return true; }
  std::optional<std::string> refusal(const Layout& layout) const override;
  void run(const Workspace& workspace, const Weights& weights) override;
  TrialTime time(const Workspace& workspace, const Trial& trial, const Weights& weights) override;
  bool reads_outside_input(const Workspace& workspace, const Weights& weights) override;
  void release_workspace() override;
  void end_process() override { child_.reset(); }
  std::unique_ptr<Kernel> fresh_copy(const std::stop_token& stop) const override;
  std::vector<std::string> parameter_types() const override;
  std::vector<std::string> caveats() const override;

 private:
  std::string name() const { return spec_.name(); }
  bool is_python() const { return spec_.kind == KernelKind::python_file; }
  void start_child();
  void load_in_child();
  TrialTime request(worker::Request::Action action, const Workspace& workspace, const Trial& trial);
  double timeout_for(const worker::Request& request);
  worker::Reply exchange(const worker::Request& request, double timeout_seconds);

  KernelSpec spec_;
  Formats formats_;
  DeviceInfo device_;
  std::stop_token stop_;
  std::vector<std::filesystem::path> build_inputs_;
  std::filesystem::path loadable_;
  double seconds_per_launch_ = 0;
  bool child_has_timed_ = false;
  bool launch_blocks_ = false;
  bool returned_unguarded_ = false;
  std::optional<worker::Relay> relay_;  ///< Set once sharing the device's memory has failed.
  Buffer imported_;  ///< Must outlive the child's mapping of it, hence the order of members.
  std::unique_ptr<worker::Process> child_;
};

}  // namespace lumascope
