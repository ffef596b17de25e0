#include "worker/user_kernel.hpp"

#include "core/interrupt.hpp"
#include "core/stopwatch.hpp"
#include "worker/compile.hpp"
#include "worker/kernel_cache.hpp"

namespace lumascope {
namespace {

using worker::Reply;
using worker::Request;

/// Starting CUDA, making the buffer that flushes the cache, and above all importing PyTorch from a
/// cold disk, are not the kernel's doing.
constexpr double kNativeStartSeconds = 10;
constexpr double kPythonStartSeconds = 120;
constexpr double kPythonCompileSeconds = 900;

}  // namespace

UserKernel::UserKernel(KernelSpec spec, Formats formats, DeviceInfo device, std::stop_token stop)
    : spec_(std::move(spec)),
      formats_(formats),
      device_(std::move(device)),
      stop_(std::move(stop)) {
  spec_.require_runnable_on(device_);
}

void UserKernel::load() {
  // First, so that the child starts CUDA while the compiler runs.
  start_child();
  loadable_ = is_python() ? std::filesystem::absolute(spec_.source)
                          : worker::compile(spec_, device_, stop_, build_inputs_);
  load_in_child();
  worker::prune_cache(worker::cache_folder());
}

std::vector<std::filesystem::path> UserKernel::sources() const {
  std::vector<std::filesystem::path> files = build_inputs_;
  files.emplace_back(spec_.source);
  return files;
}

void UserKernel::start_child() {
  child_has_timed_ = false;
  const std::filesystem::path support = worker::support_folder();
  const std::string ordinal =
      std::to_string(device_.backend == BackendKind::cuda ? device_.ordinal : worker::kOnCpu);
  if (!is_python()) {
    child_ = std::make_unique<worker::Process>(
        std::vector<std::string>{support / "worker", "serve", ordinal});
    return;
  }
  try {
    // -B keeps __pycache__ out of the user's folder; -u shows prints as they happen.
    child_ = std::make_unique<worker::Process>(
        std::vector<std::string>{spec_.options.python, "-Bu", support / "python/run_submission.py",
                                 support / "libworker.so", ordinal, worker::cache_folder()});
  } catch (const KernelError& error) {
    throw KernelError("{}. A .py kernel needs Python with PyTorch: name it with --python",
                      error.what());
  }
}

void UserKernel::load_in_child() {
  const double allowance = is_python() ? kPythonStartSeconds : kNativeStartSeconds;
  exchange({.action = Request::Action::load,
            .file = worker::to_text(loadable_.native()),
            .layout = {.formats = formats_}},
           allowance + spec_.options.timeout_seconds);
}

std::optional<std::string> UserKernel::refusal(const Layout& layout) const {
  if (!layout.pitched) return std::nullopt;
  return name() + " takes dense images only";
}

void UserKernel::run(const Workspace& workspace, const Weights& /*weights*/) {
  request(Request::Action::run, workspace, {});
}

TrialTime UserKernel::time(const Workspace& workspace, const Trial& trial,
                           const Weights& /*weights*/) {
  return request(Request::Action::time, workspace, trial);
}

void UserKernel::release_workspace() {
  try {
    if (child_ && imported_.memory)
      exchange({.action = Request::Action::release}, kNativeStartSeconds);
  } catch (const KernelError&) {  // NOLINT(bugprone-empty-catch)
    // The child is gone, which lets go just as well.
  }
  imported_ = {};
}

TrialTime UserKernel::request(Request::Action action, const Workspace& workspace,
                              const Trial& trial) {
  if (!child_) {
    start_child();
    load_in_child();
  }
  const Buffer until_child_lets_go = std::exchange(imported_, workspace.buffer());
  // The timeout is for one launch. A trial has many, and the timer may have to start it over.
  const int launches = trial.lead_in() + trial.launches;
  double allowance = 0;
  if (action == Request::Action::time) {
    allowance = LaunchTimer::kMostAttempts * launches * seconds_per_launch_;
    if (!std::exchange(child_has_timed_, true)) allowance += kNativeStartSeconds;
  }
  const Stopwatch answering;
  const Reply reply = exchange({.action = action,
                                .memory = imported_.handle,
                                .memory_bytes = imported_.bytes,
                                .layout = workspace.layout(),
                                .trial = trial},
                               spec_.options.timeout_seconds + allowance);
  seconds_per_launch_ = std::min(answering.seconds() / launches, spec_.options.timeout_seconds);
  launch_blocks_ |= reply.launch_blocks;
  returned_own_tensor_ |= reply.returned_own_tensor;
  return reply.time;
}

Reply UserKernel::exchange(const Request& request, double timeout_seconds) {
  // Any way out but a reply ends the child.
  std::unique_ptr<worker::Process> child = std::move(child_);
  child->send(std::as_bytes(std::span(&request, 1)));
  Reply reply;
  const auto received = [&] {
    return child->receive(std::as_writable_bytes(std::span(&reply, 1)));
  };
  const Stopwatch waiting;
  double compiling_seconds = 0;
  for (Stopwatch since_look; !received();) {
    throw_if_stopped(stop_);
    if (const auto ending = child->ending()) {
      if (received()) break;
      throw KernelError("{} {}", name(), ending->how);
    }
    // Python kernels compile on first use, and Triton again for new sizes. That is no hang.
    if (is_python() && since_look.seconds() > 0.1) {
      const double stretch = std::exchange(since_look, {}).seconds();
      if (child->has_busy_descendant()) compiling_seconds += stretch;
    }
    if (waiting.seconds() - std::min(compiling_seconds, kPythonCompileSeconds) > timeout_seconds) {
      throw KernelHang("{} hung: it was stopped after {:.3g} s (see --timeout)", name(),
                       timeout_seconds);
    }
  }
  const bool failed = reply.error[0] != '\0';
  if (!failed || (!reply.fatal && request.action != Request::Action::load))
    child_ = std::move(child);
  if (reply.lacks_memory)
    throw CapacityError("the device has no memory left for the process of {}", name());
  if (failed) throw KernelError("{}: {}", name(), reply.error.data());
  return reply;
}

std::vector<std::string> UserKernel::caveats() const {
  std::vector<std::string> caveats;
  if (returned_own_tensor_) {
    caveats.push_back(
        name() + " returns a tensor of its own, so overruns and unwritten pixels cannot be seen.");
  }
  if (launch_blocks_) {
    caveats.push_back(name() +
                      " waits for the GPU itself, so its times include a round trip to the host.");
  }
  return caveats;
}

}  // namespace lumascope
