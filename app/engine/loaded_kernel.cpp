#include "engine/loaded_kernel.hpp"

#include "backend/open.hpp"
#include "verify/value_sample.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope {

LoadedKernel::LoadedKernel(const KernelSpec& spec, const Formats& formats, Backend& frames,
                           const std::stop_token& cancel)
    : frames_(frames), kernel_(make_kernel(spec, formats, frames, stop_.get_token())) {
  const std::stop_callback forward(cancel, [this] { stop_.request_stop(); });
  try {
    kernel_->load();
    if (kernel_->has_own_process()) own_backend_ = open_backend(frames.device);
  } catch (const std::exception& error) {
    error_ = error.what();
  }
}

LoadedKernel::~LoadedKernel() {
  try {
    // This is usually a thread of the Disposer, which has not used the device before.
    backend().queue->use_on_this_thread();
  } catch (const std::exception& error) {
    warn(error.what());
  }
}

FinishedRun LoadedKernel::run(const RunOrder& order, const std::stop_token& cancel) {
  const std::stop_callback forward(cancel, [this] { stop_.request_stop(); });
  backend().queue->use_on_this_thread();
  if (std::exchange(checker_generation_, std::nullopt) != order.generation) make_checker(order);

  RunTimes times;
  times.kernel = checker_->time(backend(), *kernel_, order.source, order.problem.weights,
                                {.flush = Flush::brief});
  DeviceClock& clock = *backend().clock;
  times.source = clock.microseconds(Moment::begin, Moment::prepared);
  if (!kernel_->has_own_process())
    times.flush = clock.microseconds(Moment::prepared, Moment::kernel_begin);
  checker_generation_ = order.generation;

  if (std::exchange(probed_, order.problem) != order.problem) probe(order.problem);
  return {order, times, value_findings_, kernel_->caveats()};
}

void LoadedKernel::make_checker(const RunOrder& order) {
  // The old workspace goes first, since the device may not have room for both.
  checker_.reset();
  kernel_->release_workspace();
  checker_ = std::make_unique<RunChecker>(
      order.shown ? *order.shown
                  : Workspace(*backend().allocator, {order.source.size, order.problem.formats},
                              kernel_->placement()));
  // Untimed, because a first launch loads or compiles code.
  checker_->run(backend(), *kernel_, order.source, order.problem.weights);
}

void LoadedKernel::probe(const Problem& problem) {
  value_findings_.clear();
  try {
    value_findings_ = probe_values(backend(), *kernel_, problem);
  } catch (const KernelError&) {  // NOLINT(bugprone-empty-catch)
    // A fault at the probe's size is not a fault of the picture on show.
  }
}

}  // namespace lumascope
