#include "worker/user_kernel.hpp"

#include "core/interrupt.hpp"
#include "core/stopwatch.hpp"
#include "worker/compile.hpp"
#include "worker/kernel_cache.hpp"
#include "worker/solve_parameters.hpp"

namespace lumascope {
namespace {

using worker::Reply;
using worker::Request;

/// Starting CUDA, making the buffer that flushes the cache, and above all importing PyTorch from a
/// cold disk, are not the kernel's doing.
constexpr double kNativeStartSeconds = 10;
constexpr double kPythonStartSeconds = 120;
constexpr double kPythonCompileSeconds = 900;
/// Bytes a second, which any relay manages there and back.
constexpr double kSlowCopyRate = 2e8;

}  // namespace

UserKernel::UserKernel(KernelSpec spec, Formats formats, DeviceInfo device, std::stop_token stop)
    : spec_(std::move(spec)),
      formats_(formats),
      device_(std::move(device)),
      stop_(std::move(stop)) {}

void UserKernel::load() {
  // First, so that the child starts CUDA while the compiler runs.
  start_child();
  if (loadable_.empty()) {
    loadable_ = is_python() ? std::filesystem::absolute(spec_.source)
                            : worker::compile(spec_, device_, stop_, build_inputs_);
    worker::prune_cache(worker::cache_folder());
  }
  load_in_child();
}

std::unique_ptr<Kernel> UserKernel::fresh_copy(const std::stop_token& stop) const {
  auto copy = std::make_unique<UserKernel>(spec_, formats_, device_, stop);
  copy->loadable_ = loadable_;
  return copy;
}

std::vector<std::string> UserKernel::parameter_types() const {
  return is_python() ? std::vector<std::string>{} : worker::solve_parameters(spec_, device_, stop_);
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

bool UserKernel::reads_outside_input(const Workspace& workspace, const Weights& /*weights*/) {
  try {
    request(Request::Action::run_fenced, workspace, {});
  } catch (const KernelBadAddress&) {
    return true;
  }
  return false;
}

void UserKernel::release_workspace() {
  try {
    if (child_ && imported_.memory)
      exchange({.action = Request::Action::release}, kNativeStartSeconds);
  } catch (const KernelError&) {  // NOLINT(bugprone-empty-catch)
    // The child is gone, which lets go just as well.
  }
  imported_ = {};
  if (relay_) relay_->release();
}

TrialTime UserKernel::request(Request::Action action, const Workspace& workspace,
                              const Trial& trial) {
  if (!child_) {
    start_child();
    load_in_child();
  }
  if (!relay_ && (!workspace.buffer().handle || std::getenv("LUMASCOPE_NO_IPC") != nullptr))
    relay_.emplace(device_);
  const Buffer until_child_lets_go =
      std::exchange(imported_, relay_ ? relay_->send(workspace, trial) : workspace.buffer());
  const Request message{.action = action,
                        .memory = imported_.handle.value_or(ShareHandle{}),
                        .memory_bytes = imported_.bytes,
                        .is_relayed = relay_.has_value(),
                        .layout = workspace.layout(),
                        .trial = trial};
  const Stopwatch answering;
  const Reply reply = exchange(message, timeout_for(message));
  if (reply.cannot_import) {
    relay_.emplace(device_);
    return request(action, workspace, trial);
  }
  seconds_per_launch_ = std::min(answering.seconds() / (trial.lead_in() + trial.launches),
                                 spec_.options.timeout_seconds);
  if (relay_) relay_->fetch(workspace, trial);
  launch_blocks_ |= reply.launch_blocks;
  returned_unguarded_ |= reply.returned_unguarded;
  return reply.time;
}

/// The user's timeout is for one launch. A trial has many, and the timer may have to start it over.
double UserKernel::timeout_for(const Request& request) {
  double seconds = spec_.options.timeout_seconds;
  if (request.action == Request::Action::run_fenced) seconds *= 2;
  if (request.is_relayed) seconds += static_cast<double>(request.memory_bytes) / kSlowCopyRate;
  if (request.action != Request::Action::time) return seconds;
  if (!std::exchange(child_has_timed_, true)) seconds += kNativeStartSeconds;
  const int launches = request.trial.lead_in() + request.trial.launches;
  return seconds + LaunchTimer::kMostAttempts * launches * seconds_per_launch_;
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
      if (ending->bad_address) throw KernelBadAddress("{} {}", name(), ending->how);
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
  if (reply.bad_address) throw KernelBadAddress("{}: {}", name(), reply.error.data());
  if (failed) throw KernelError("{}: {}", name(), reply.error.data());
  return reply;
}

std::vector<std::string> UserKernel::caveats() const {
  std::vector<std::string> caveats;
  if (returned_unguarded_) {
    caveats.push_back(name() +
                      " returns a tensor that was not made by torch.empty or its like during the "
                      "call, so overruns and unwritten pixels in it cannot be seen.");
  }
  if (relay_) {
    caveats.push_back("CUDA IPC is not in use, so the images reach " + name() +
                      " through host memory. Those copies are not timed.");
  }
  if (launch_blocks_) {
    caveats.push_back(name() +
                      " waits for the GPU itself, so its times include a round trip to the host.");
  }
  return caveats;
}

}  // namespace lumascope
