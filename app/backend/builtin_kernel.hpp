#pragma once

#include "backend/backend.hpp"
#include "backend/kernel.hpp"

namespace lumascope {

/// Throws InputError, which lists the names, unless the back end has that kernel for these formats.
const Builtin& find_builtin(const Backend& backend, std::string_view name,
                            const Formats& formats = {});

/// What shows how fast a kernel could be: `tuned`, or under a reference a copy of the same bytes.
const Builtin& find_yardstick(const Backend& backend, const Problem& problem);

/// The built-in kernels that convert these formats, as opposed to those that measure memory.
std::vector<KernelSpec> builtin_specs(const Backend& backend, const Formats& formats = {});

/// One of a back end's own kernels. It runs in this process, on that back end's queue.
class BuiltinKernel final : public Kernel {
 public:
  BuiltinKernel(Backend& backend, const Builtin& builtin)
      : queue_(*backend.queue),
        allocator_(*backend.allocator),
        builtin_(builtin),
        timer_(*backend.clock, queue_) {}

  std::optional<std::string> refusal(const Layout& layout) const override;
  void run(const Workspace& workspace, const Weights& weights) override;
  TrialTime time(const Workspace& workspace, const Trial& trial, const Weights& weights) override;
  bool reads_fence(const Workspace& workspace, const Weights& weights, Fence fence) override;
  std::string cache_policy() const override { return builtin_.cache_policy; }

 private:
  Queue& queue_;
  Allocator& allocator_;
  const Builtin& builtin_;
  LaunchTimer timer_;
};

}  // namespace lumascope
