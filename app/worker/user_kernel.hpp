#pragma once

#include <stop_token>

#include "backend/kernel.hpp"
#include "worker/build.hpp"
#include "worker/worker.hpp"

namespace lumascope {

/// A user's kernel file, run by a Worker. One that finds the device full makes the call throw
/// CapacityError. A request through `stop` makes the call in progress throw Interrupted.
class UserKernel final : public Kernel {
 public:
  /// A bare kernel has formats of its own. Without a worker, it gets one to itself.
  UserKernel(KernelSpec spec, Formats formats, DeviceInfo device, std::stop_token stop,
             std::shared_ptr<worker::Worker> worker);

  void load() override;
  std::vector<std::filesystem::path> sources() const override;
  bool has_own_process() const override { return true; }
  std::optional<std::string> refusal(const Layout& layout) const override;
  void run(const Workspace& workspace, const Weights& weights) override;
  TrialTime time(const Workspace& workspace, const Trial& trial, const Weights& weights) override;
  bool reads_fence(const Workspace& workspace, const Weights& weights, Fence fence) override;
  void release_workspace() override;
  void end_process() override;
  std::unique_ptr<Kernel> fresh_copy(const std::stop_token& stop) const override;
  std::vector<std::string> parameter_types() const override;
  std::vector<OtherReading> other_readings() const override;
  KernelProfile profile() const override;
  std::vector<std::string> caveats() const override;

 private:
  using Action = worker::Request::Action;

  std::string name() const;
  std::unique_ptr<UserKernel> copy_on(std::shared_ptr<worker::Worker> worker,
                                      const std::stop_token& stop) const;
  void build_and_load();
  void load_in_worker();
  worker::Reply ask(worker::Request request, const Workspace& workspace, const Weights& weights);
  worker::Reply request(Action action, const Workspace& workspace, const Weights& weights,
                        const Trial& trial = {});
  std::string trace_crash(const Workspace& workspace, const Weights& weights);
  void throw_if_failed(const worker::Reply& reply, const std::string& where = "") const;

  KernelSpec spec_;
  Formats formats_;
  DeviceInfo device_;
  std::stop_token stop_;
  std::shared_ptr<worker::Worker> worker_;
  std::optional<int> variant_;

  std::shared_ptr<const infer::KernelFile> file_;
  std::optional<infer::Reading> reading_;  ///< Of a bare kernel.
  std::shared_ptr<const worker::Build> build_;
  worker::Paths build_inputs_;

  std::optional<KernelFacts> facts_;
  double seconds_per_launch_ = 0;
  int crashes_traced_ = 0;
  bool launch_blocks_ = false;
  bool returned_unguarded_ = false;
};

}  // namespace lumascope
