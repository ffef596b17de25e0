#include "engine/loaded_kernel.hpp"

#include <utility>
#include "backend/open.hpp"
#include "core/statistics.hpp"
#include "kernel/builtin_kernel.hpp"
#include "verify/input_bounds.hpp"
#include "verify/parts.hpp"

namespace lumascope {

LoadedKernel::LoadedKernel(std::unique_ptr<Kernel> kernel, Backend& frames)
    : frames_(frames),
      own_backend_(kernel->has_own_process() ? open_backend(frames.device) : nullptr),
      kernel_(std::move(kernel)),
      first_profile_(kernel_->profile()) {}

LoadedKernel::~LoadedKernel() {
  try {
    // This is usually a thread of the Disposer, which has not used the device before.
    backend().queue->use_on_this_thread();
  } catch (const std::exception& error) {
    warn(error.what());
  }
}

FinishedRun LoadedKernel::run(const Job& job, const std::optional<Workspace>& shown) try {
  backend().queue->use_on_this_thread();
  if (const auto refusal = job.refusal()) return {job, InputError("{}", *refusal)};
  const Layout layout = shown ? shown->layout() : layout_of(job);
  if (const auto refusal = kernel_->refusal(job, layout))
    return {job, Error(ErrorCode::unsuitable_size, *refusal)};

  const bool keeps_checker = can_keep_checker(job, shown.has_value());
  last_job_.reset();
  Audit first_run;
  if (!keeps_checker) {
    first_run = make_checker(job, shown);
    const KernelProfile profile = kernel_->profile();
    yardstick_us_ =
        (profile.facts || !job.makes_gray()) && !profile.is_emulated ? time_yardstick(job) : 0;
  } else if (job.source().frame) {
    other_parts_ = audit_other_parts(backend(), *kernel_, job);
  }
  RunTimes times{.yardstick = yardstick_us_};
  times.kernel = checker_->time(backend(), *kernel_, job, {.flush = Flush::brief});
  DeviceClock& clock = *backend().clock;
  times.source = clock.microseconds(Moment::begin, Moment::prepared);
  if (!kernel_->has_own_process())
    times.flush = clock.microseconds(Moment::prepared, Moment::kernel_begin);
  last_job_ = job;
  const auto if_failed = [](const Audit& audit) {
    return audit.passed() ? std::nullopt : std::optional(audit);
  };
  return {job, {}, times, if_failed(first_run), kernel_->profile(), if_failed(other_parts_)};
} catch (const Error& error) {
  // In our own process, any fault but a lack of room has spoilt the device for the frame too.
  if (!kernel_->has_own_process() && error.code() != ErrorCode::no_room) throw;
  return {job, error};
}

bool LoadedKernel::can_keep_checker(const Job& job, bool in_place) const {
  if (!last_job_ || last_job_->id() == job.id()) return last_job_.has_value();
  // Another job may have other shown images of the same size. On another picture or with other
  // arguments a kernel may stray where it did not before, and its other parts need judging for each
  // job.
  const Source& before = last_job_->source();
  const Source& now = job.source();
  const bool is_same_picture = before.file == now.file && before.image == now.image &&
                               before.pattern.pattern == now.pattern.pattern;
  return !in_place && is_same_picture && layout_of(*last_job_) == layout_of(job) &&
         last_job_->arguments() == job.arguments() && job.parts().size() == 1 &&
         last_job_->parts().size() == 1;
}

double LoadedKernel::time_yardstick(const Job& job) {
  constexpr int kSamples = 7;
  BuiltinKernel yardstick(backend(), find_yardstick(backend(), job));
  yardstick.run(checker_->workspace(), job);
  std::vector<double> times(kSamples);
  for (double& time : times)
    time = yardstick.time(checker_->workspace(), {.flush = Flush::brief}, job).microseconds;
  return summarise(times).median;
}

Examination LoadedKernel::examine(const DisplayRequest& display) {
  Examination found = checker_->examine(frames_, display);
  found.guards.merge_closer_look(first_guards_);
  return found;
}

/// Once the quick sweep has caught a kernel at some size, each new size goes to the emulator first.
void LoadedKernel::keep_off_gpu_if_unsafe(const Job& job) {
  UserKernel* file = UserKernel::of(*kernel_);
  if (file == nullptr || file->is_emulated() || !file->is_known_to_stray()) return;
  job.write_input(backend(), checker_->workspace().input());
  backend().queue->wait();
  const Hazards hazards = find_hazards(*file, checker_->workspace(), job).hazards;
  const auto unsafe = std::ranges::find_if(hazards, &Hazard::may_fault_or_hang);
  if (unsafe == hazards.end()) return;
  throw KernelError(
      "{} was not launched, since it could fault or hang the GPU. With --backend cpu, the emulator "
      "shows its picture.\n{}",
      job.kernel().name(), describe(*unsafe, "at " + to_string(job.input().size)));
}

Audit LoadedKernel::make_checker(const Job& job, const std::optional<Workspace>& shown) {
  // The old workspace goes first, since the device may not have room for both.
  checker_.reset();
  release_workspace(*kernel_);
  checker_ = std::make_unique<RunChecker>(
      shown ? *shown : Workspace(*backend().allocator, layout_of(job), kernel_->placement()));
  keep_off_gpu_if_unsafe(job);
  other_parts_ = audit_other_parts(backend(), *kernel_, job);
  // Untimed, because a first launch loads or compiles code.
  checker_->run(backend(), *kernel_, job);
  if (!kernel_->has_own_process()) return {};

  Audit audit = checker_->examine(backend()).audit();
  if (!audit.guards.input_modified) {
    audit.guards.merge_closer_look(check_accesses(backend(), *kernel_, checker_->workspace(), job));
    // Otherwise the process may have ended, and the next launch would be a first one again.
    if (audit.guards.input_bounds != Check::passed) checker_->run(backend(), *kernel_, job);
  }
  first_guards_ = {.overrun = audit.guards.overrun,
                   .input_bounds = audit.guards.input_bounds,
                   .hazards = audit.guards.hazards,
                   .is_watched = audit.guards.is_watched};
  return audit;
}

}  // namespace lumascope
