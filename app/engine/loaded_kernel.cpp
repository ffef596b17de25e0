#include "engine/loaded_kernel.hpp"

#include "backend/builtin_kernel.hpp"
#include "backend/open.hpp"
#include "core/statistics.hpp"

namespace lumascope {

LoadedKernel::LoadedKernel(const KernelSpec& spec, const Formats& formats, Backend& frames,
                           std::shared_ptr<worker::Worker> warm, const std::stop_token& cancel)
    : frames_(frames),
      kernel_(make_kernel(spec, formats, frames, stop_.get_token(), std::move(warm))) {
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
  Audit first_run;
  if (std::exchange(checker_generation_, std::nullopt) != order.generation) {
    first_run = make_checker(order);
    yardstick_us_ =
        kernel_->profile().facts || order.problem.reference ? time_yardstick(order.problem) : 0;
  }

  RunTimes times{.yardstick = yardstick_us_};
  times.kernel =
      checker_->time(backend(), *kernel_, order.source, order.problem, {.flush = Flush::brief});
  DeviceClock& clock = *backend().clock;
  times.source = clock.microseconds(Moment::begin, Moment::prepared);
  if (!kernel_->has_own_process())
    times.flush = clock.microseconds(Moment::prepared, Moment::kernel_begin);
  checker_generation_ = order.generation;

  return {order, times, first_run.passed() ? std::nullopt : std::optional(first_run),
          kernel_->caveats(), kernel_->profile()};
}

double LoadedKernel::time_yardstick(const Problem& problem) {
  constexpr int kSamples = 7;
  BuiltinKernel yardstick(backend(), find_yardstick(backend(), problem));
  yardstick.run(checker_->workspace(), problem.weights);
  std::vector<double> times(kSamples);
  for (double& time : times)
    time = yardstick.time(checker_->workspace(), {.flush = Flush::brief}, problem.weights)
               .microseconds;
  return summarise(times).median;
}

Examination LoadedKernel::examine(const Problem& problem, const DisplayRequest& display) {
  Examination found = checker_->examine(frames_, problem, display);
  found.guards.merge(first_guards_);
  return found;
}

Audit LoadedKernel::make_checker(const RunOrder& order) {
  // The old workspace goes first, since the device may not have room for both.
  checker_.reset();
  kernel_->release_workspace();
  // Only now is a file's kernel loaded and able to say which sizes it cannot take.
  if (const auto refusal = kernel_->refusal({order.source.size, order.problem.formats}))
    throw CapacityError("{}", *refusal);
  checker_ = std::make_unique<RunChecker>(
      order.shown ? *order.shown
                  : Workspace(*backend().allocator, {order.source.size, order.problem.formats},
                              kernel_->placement()));
  // Untimed, because a first launch loads or compiles code.
  checker_->run(backend(), *kernel_, order.source, order.problem);
  if (!kernel_->has_own_process()) return {};

  Audit audit = checker_->examine(backend(), order.problem).audit();
  try {
    if (!audit.guards.input_modified &&
        kernel_->reads_outside_input(checker_->workspace(), order.problem.weights)) {
      audit.guards.overread = true;
      // That ended its process, so the next launch is a first one again.
      checker_->run(backend(), *kernel_, order.source, order.problem);
    }
  } catch (const CapacityError&) {
    // There is no room for a second copy of the input. The sweep still looks at small sizes.
    checker_->run(backend(), *kernel_, order.source, order.problem);
  }
  first_guards_ = {.overrun = audit.guards.overrun, .overread = audit.guards.overread};
  return audit;
}

}  // namespace lumascope
