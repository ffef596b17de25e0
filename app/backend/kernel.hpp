#pragma once

#include <optional>

#include "backend/timing.hpp"
#include "backend/workspace.hpp"

namespace lumascope {

/// A kernel as the benchmark and the sweep see it: built in, or a user's in another process.
/// The workspace must be ready, with no work on it still queued. A user's kernel has weights of
/// its own, and throws KernelError if it fails; it can be run again after that.
class Kernel {
 public:
  virtual ~Kernel() = default;

  virtual std::string name() const = 0;
  /// Where its workspace must be.
  virtual Placement placement() const { return Placement::device; }
  /// Why it cannot take these images, if it cannot.
  virtual std::optional<std::string> refusal(const Layout& layout) const = 0;
  /// Converts slot 0 and waits.
  virtual void run(const Workspace& workspace, const Weights& weights) = 0;
  /// Microseconds a launch.
  virtual double time(const Workspace& workspace, const Trial& trial, const Weights& weights) = 0;
  /// What to know when reading its results so far, as sentences.
  virtual std::vector<std::string> caveats() const { return {}; }
};

/// Throws InputError, which lists the names, if the back end has no such kernel.
const Builtin& find_builtin(const Backend& backend, std::string_view name);

/// The built-in kernels that convert, as opposed to those that measure memory.
std::vector<std::string> builtin_names(const Backend& backend);

std::optional<std::string> builtin_refusal(const Builtin& builtin, std::size_t input_bytes);

class BuiltinKernel final : public Kernel {
 public:
  BuiltinKernel(Backend& backend, const Builtin& builtin) : backend_(backend), builtin_(builtin) {}

  std::string name() const override { return builtin_.name; }
  std::optional<std::string> refusal(const Layout& layout) const override {
    return builtin_refusal(builtin_, layout.rgb_bytes());
  }
  void run(const Workspace& workspace, const Weights& weights) override;
  double time(const Workspace& workspace, const Trial& trial, const Weights& weights) override;

 private:
  Backend& backend_;
  const Builtin& builtin_;
  LaunchTimer timer_;
};

}  // namespace lumascope
