#include "bench/racer.hpp"

#include <thread>
#include <utility>

#include "verify/empty_pass.hpp"
#include "verify/input_bounds.hpp"
#include "verify/parts.hpp"

namespace lumascope {

Racer::Racer(Backend& backend, const BenchmarkEntry& raced, Track& track, Timing timing,
             const StopRule& rule)
    : entry(raced),
      row{.kernel = raced.name,
          .pitched = track.workspace().layout().pitched,
          .has_own_process = raced.has_own_process(),
          .fault = raced.error ? raced.error->what() : "",
          .job = raced.job,
          .profile = raced.profile},
      backend_(backend),
      job_(raced.job.on(track.source())),
      track_(track),
      timing_(timing),
      budget_seconds_(rule.seconds) {}

/// Many launches in a row outrun the cache and the timer's step, and a slow kernel needs neither.
void Racer::fit_trials_to_budget() {
  if (most_launches_) return;
  Trial one = track_.next_trial(Timing::cold, 1);
  one.flush = Flush::brief;
  const double launch_us = entry.kernel->time(track_.workspace(), one, job_).microseconds;
  // However small the budget, it leaves the samples of a fast kernel as they are.
  const double sample_us = 1e6 * std::max(budget_seconds_, StopRule{}.seconds) / 8;
  most_launches_ = static_cast<int>(std::clamp(sample_us / launch_us, 1.0, 1e6));
}

void Racer::check_bounds() {
  if (!entry.has_own_process() || !row.fault.empty() || row.pitched) return;
  try {
    row.audit.guards.merge(check_accesses(backend_, *entry.kernel, track_.workspace(), job_));
  } catch (const KernelError& error) {
    row.fault = error.what();
  }
}

/// On a busy machine, work that a kernel left running may not even have begun when it is examined.
void Racer::look_for_late_work(const Trial& trial) {
  if (!entry.has_own_process() || row.audit.verdict.passed()) return;
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  row.audit.guards.finished_late |= has_finished_late(backend_, track_.workspace(), trial);
}

void Racer::verify() {
  if (!row.passed()) return;
  Kernel& kernel = *entry.kernel;
  // With other seeds, noise makes whole inputs that the kernel has not seen. A reference would
  // have to run again for each of those.
  const auto unseen = [&] {
    Source source = track_.source();
    if (entry.has_own_process() && job_.makes_gray()) source.pattern.seed += ++verified_;
    return job_.on(source);
  };
  try {
    if (entry.has_own_process()) {
      // Only an untimed run can guard a tensor that a Python kernel makes for itself.
      row.audit.merge(audit_run(backend_, kernel, track_.workspace(), unseen()));
      row.audit.merge(audit_other_parts(backend_, kernel, job_));
      row.profile = kernel.profile();
      look_for_late_work({});
      fit_trials_to_budget();
    } else {
      kernel.run(track_.workspace(), job_);
    }
    if (!entry.converts()) return;
    const Trial trial = next_trial(timing_);
    RunChecker checker(track_.workspace(), trial.last_slot());
    checker.time(backend_, kernel, unseen(), trial);
    row.audit.merge(checker.examine(backend_).audit());
    look_for_late_work(trial);
  } catch (const KernelError& error) {
    row.fault = error.what();
  }
  const GuardReport& guards = row.audit.guards;
  if (guards.finished_late) {
    row.fault = row.label() + " goes on working after it returns, so it has no time.";
    // Its threads must not write into what the others race on.
    end_process(kernel);
  } else if (guards.input_modified) {
    row.fault = row.label() + " modifies its input, which the others share, so it has no time.";
  }
  if (!row.fault.empty()) track_.refill(backend_);
}

TrialTime Racer::sample() {
  return timing_ == Timing::gpumode ? sample_as_contest() : time_one_trial();
}

/// The evaluator runs one kernel in a fresh process. Here others take turns with it, so what they
/// left is cleared once, and a first launch then leaves the cache as this kernel's own launches do.
TrialTime Racer::sample_as_contest() {
  constexpr int kLaunches = 3;
  const int launches = std::min(kLaunches, most_launches_.value_or(kLaunches));
  backend_.clock->reset_cache_hints();
  TrialTime mean;
  for (int i = launches > 1 ? -1 : 0; i < launches; ++i) {
    track_.remake_input(backend_, job_);
    const TrialTime time = time_one_trial();
    if (i >= 0) mean = {mean.microseconds + time.microseconds / launches, time.cache_warm};
  }
  return mean;
}

TrialTime Racer::time_one_trial() {
  Kernel& kernel = *entry.kernel;
  // A built-in kernel has no memory of earlier launches, and a wrong one gets no rank anyway. The
  // contest checks every launch of any kernel, which also decides what is in the cache afterwards.
  const bool is_verified =
      entry.has_own_process() || (timing_ == Timing::gpumode && entry.converts());
  if (!is_verified || !row.passed())
    return kernel.time(track_.workspace(), next_trial(timing_), job_);
  const Trial trial = next_trial(timing_);
  // A short race may never come back to a slot, and some kernels lean on an earlier result there.
  if (!std::exchange(has_repeated_a_trial_, true)) kernel.time(track_.workspace(), trial, job_);
  const TrialTime time = track_.time_and_verify(backend_, kernel, job_, trial, of_samples_);
  if (of_samples_.passed()) return time;
  const std::string size = to_string(track_.source().size);
  if (of_samples_.guards.finished_late)
    throw KernelError("{} goes on working after it returns, so it has no time.", row.label());
  throw KernelError(
      "{} did not do its work in a timed launch at {}: on an input that it had not seen, {} came "
      "out wrong. It may reuse an old result, or skip outputs that are already written.",
      row.label(), size,
      counted(of_samples_.verdict.wrong + of_samples_.verdict.unwritten, "pixel"));
}

void Racer::finish(const std::optional<std::string>& fault) {
  // Again, for a kernel that goes wrong only after many launches.
  if (!fault || !of_samples_.passed()) verify();
  if (!of_samples_.passed()) row.audit.merge(of_samples_);
  if (fault && row.fault.empty()) row.fault = *fault;
  if (!row.passed() || !entry.has_own_process()) return;
  try {
    row.doubt = PassEvidence(job_, row.audit).why_empty_on_noise_too(backend_, *entry.kernel, job_);
  } catch (const KernelError& error) {
    row.fault = error.what();
  }
}

}  // namespace lumascope
