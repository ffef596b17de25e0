#include "verify/sweep.hpp"

#include "backend/open.hpp"
#include "os/interrupt.hpp"
#include "verify/cost.hpp"
#include "verify/diagnosis/against_reference.hpp"
#include "verify/diagnosis/extent.hpp"
#include "verify/diagnosis/findings.hpp"
#include "verify/diagnosis/probe.hpp"
#include "verify/empty_pass.hpp"
#include "verify/first_look.hpp"
#include "verify/other_launches.hpp"
#include "verify/sweep_steps.hpp"
#include "verify/variations.hpp"

namespace lumascope {
namespace {

/// Roughly how long a step takes, in pixels. Even the smallest costs its launches.
double work_of(const SweepStep& step) {
  const std::int64_t pixels = std::min(step.size.pixels(), kMostQuicklyEmulatedPixels);
  return static_cast<double>(kSmallPixels + pixels) * (step.kind == SweepStep::Kind::whole ? 5 : 1);
}

/// An image's size is not known before it is loaded.
constexpr double kWorkOfImage = 1920 * 1080;

double work_of(const SweepPlan& plan) {
  double work = kWorkOfImage * static_cast<double>(plan.images.size());
  for (const SweepStep& step : plan.steps) work += work_of(step);
  for (const Variation& variation : variations_of(plan)) work += work_of(variation.plan);
  return work;
}

/// Shares a sweep's progress out among its steps, its images and its variations.
class SweepProgress {
 public:
  SweepProgress(const SweepPlan& plan, const Progress& progress)
      : progress_(progress), total_(std::max(work_of(plan), 1.0)) {}

  /// Starts the next part. The result takes the progress within that part.
  Progress begin(double work) {
    const double before = std::exchange(done_, done_ + work);
    return [=, this](double share, std::string_view step) {
      progress_((before + share * work) / total_, step);
    };
  }

 private:
  const Progress& progress_;
  double total_;
  double done_ = 0;
};

void explain_failure(CaseRunner& runner, const SweepPlan& plan, const ValueSample& values,
                     SweepReport& report) try {
  report.reproduction = reproduce(runner, plan, report.cases);
  report.diagnosis = find_causes(runner, plan, report, values);
  const std::string contest = compare_with_contest(runner, plan.job, report.cases);
  if (!contest.empty() && report.reproduction.dependence.empty()) report.notes.push_back(contest);
} catch (const CapacityError& error) {
  // The verdict stands without a cause.
  report.notes.push_back(formatted("The search for the cause ended early: {}.", error.what()));
}

/// These come last, because the search for a cause can repeat only what it can generate.
void try_images(CaseRunner& runner, SweepSteps& steps, const SweepPlan& plan,
                SweepProgress& progress, SweepReport& report) {
  for (const SourceLoader& load : plan.images) {
    const Source source = load();
    progress.begin(kWorkOfImage)(0, source.file);
    const SweepCase* tried = steps.take(source);
    if (tried == nullptr || tried->passed() || report.failures() > 1) continue;
    for (const Hazard& hazard : tried->audit.guards.hazards)
      report.diagnosis.push_back(describe(hazard, "on " + source.file));
    if (plan.steps.empty()) {
      Sentences facts = describe({tried->audit.verdict}, plan.job.on(source));
      if (tried->is_evidence() && !tried->audit.verdict.passed()) {
        const auto [wrong, unwritten] = diagnose_on_source(runner, plan.job.on(source));
        facts.insert(facts.end(), {wrong, unwritten});
        std::erase(facts, "");
      }
      report.diagnosis.insert(report.diagnosis.begin(), facts.begin(), facts.end());
      continue;
    }
    report.diagnosis.insert(
        report.diagnosis.begin(),
        formatted("It is right on generated images of the same size, but not on {}: look for a "
                  "range of values, or a run of equal pixels, that it treats apart.",
                  source.file));
  }
}

/// What follows the steps: values, and then the cause of a failure or else other launches.
void follow_up(CaseRunner& runner, const SweepPlan& plan, const Progress& progress,
               SweepReport& report) {
  ValueSample values;
  if (runner.hangs() < kMostHangs && plan.job.makes_gray()) {
    // Values outside [0, 1] could fail a kernel that the user has chosen not to give them to.
    const bool is_wide =
        report.failures() > 0 || std::ranges::count(plan.patterns, Pattern::special) > 0;
    values = sample_values(runner, plan.job, is_wide);
    if (report.failures() == 0 && !values.run.passed()) report.cases.push_back(values.run);
  }
  report.diagnosis = values.findings;
  if (report.failures() > 0) {
    progress(1, "looking for the cause");
    explain_failure(runner, plan, values, report);
  } else if (runner.kernel().has_own_process()) {
    try_padded_rows(runner, plan, report);
    if (report.failures() == 0) try_own_grid(runner, plan, report);
  }
}

/// Each goes on only while there is no failure, so that the first one has that one cause.
void sweep_variations(Backend& backend, Kernel& kernel, const SweepPlan& plan,
                      SweepProgress& progress, const std::stop_token& stop, SweepReport& report) {
  Sentences passed;
  for (const Variation& variation : variations_of(plan)) {
    if (report.failures() > 0) return;
    const Progress part = progress.begin(work_of(variation.plan));
    const auto going = [&](double share, std::string_view step) {
      part(share, formatted("{} {}", step, variation.what));
    };
    SweepReport more = run_sweep(backend, kernel, variation.plan, going, stop);
    for (SweepCase& one : more.cases) {
      one.varied = variation.flags;
      report.cases.push_back(one);
    }
    std::ranges::copy_if(more.not_run, std::back_inserter(report.not_run), &SkippedSize::is_needed);
    // A range's end may well make the values tiny, or the border wide.
    if (variation.flags.empty() && variation.plan.job.part().frame == 0 && !report.error)
      report.error = more.error;
    if (more.failures() == 0) {
      if (!variation.flags.empty() && !more.cases.empty() && variation.plan.job.part() == Part{})
        passed.push_back(variation.what);
      continue;
    }
    report.error.reset();
    report.reproduction = more.reproduction;
    if (std::optional<SweepCase>& shown = report.reproduction.in_viewer)
      shown->varied = variation.flags;
    report.profile.is_emulated |= more.profile.is_emulated;
    report.diagnosis = more.diagnosis;
    report.diagnosis.insert(report.diagnosis.begin(),
                            formatted("It fails only {}.", variation.what));
    return;
  }
  if (!passed.empty())
    report.notes.push_back(formatted("It was also tried {}.", join(passed, "; ")));
}

void note_chosen_blocks(const SweepPlan& plan, SweepReport& report) {
  constexpr std::string_view kChosen =
      "chosen blocks: the first, the last, the edges, and around 2²⁴ and 2³¹";
  const auto is_watched_in_part = [](const SweepStep& step) {
    return step.size.pixels() > step.watched_pixels();
  };
  if (const auto step = std::ranges::find_if(plan.steps, is_watched_in_part);
      step != plan.steps.end()) {
    report.notes.push_back(
        formatted("Above {} pixels, races and uninitialised values were looked for only in {}.",
                  grouped(step->watched_pixels()), kChosen));
  }
  Sentences sizes;
  for (const SweepCase& one : report.cases) {
    if (one.is_in_part) sizes.push_back(to_string(one.size));
  }
  if (sizes.empty()) return;
  report.notes.push_back(formatted(
      "At {}, only those blocks were run, to check their addresses. No pixel was judged there.",
      join(sizes, " and ")));
}

void add_cost(const SweepPlan& plan, Kernel& kernel, SweepReport& report) {
  if (plan.is_variation || report.cases.empty() || report.failures() > 0) return;
  std::vector<Size> named;
  for (const SweepStep& step : plan.steps) {
    if (step.is_named) named.push_back(step.size);
  }
  report.profile.cost = count_cost(kernel, plan.job, named);
}

void add_notes(const SweepPlan& plan, const Kernel& kernel, SweepReport& report) {
  if (report.limit) report.diagnosis.insert(report.diagnosis.begin(), report.limit->cause);
  if (plan.leaves_values_to_frames) {
    report.notes.emplace_back(
        "The golden image judges only this input. At other sizes, only bounds, races, unwritten "
        "pixels and repeatability were checked.");
  } else if (plan.job.is_unjudged()) {
    report.notes.emplace_back(
        "Nothing judged its values: only bounds, races, unwritten pixels and repeatability were "
        "checked. --reference names what the values should be.");
  }
  if (report.profile.is_emulated) note_chosen_blocks(plan, report);
  if (std::ranges::any_of(report.cases, &SweepCase::varies_by_atomics)) {
    report.notes.emplace_back(
        "Its runs differ within the tolerance, because it adds floats atomically, in no fixed "
        "order.");
  }
  for (const Sentences& more : {describe(report.not_run), plan.notes, kernel.profile().caveats})
    report.notes.insert(report.notes.end(), more.begin(), more.end());
}

}  // namespace

SweepReport run_sweep(Backend& backend, Kernel& kernel, const SweepPlan& plan,
                      const Progress& progress, const std::stop_token& stop) {
  const FirstLook look = look_in_emulator(kernel, plan, stop);
  if (look.endangers_gpu()) {
    const std::unique_ptr<Backend> cpu = open_backend(cpu_device());
    SweepReport report = run_sweep(*cpu, UserKernel::of(kernel)->twin(), plan, progress, stop);
    UserKernel::of(kernel)->twin().end_process();
    report.notes.insert(
        report.notes.begin(),
        "What it does could fault or hang the GPU, so these cases ran in the emulator instead.");
    // A `solve` may go astray on its first call only.
    if (report.hazards().empty()) look.add_to(report);
    return report;
  }
  CaseRunner runner(backend, kernel, plan.seed, stop);
  SweepReport report{.job = plan.job, .notes = look.notes};
  SweepSteps steps(runner, plan, report);
  try {
    SweepProgress parts(plan, progress);
    for (const SweepStep& step : plan.steps) {
      parts.begin(work_of(step))(0, to_string(step.size));
      steps.take(step);
    }
    look.add_to(report);
    report.profile = kernel.profile();
    if (!report.cases.empty()) follow_up(runner, plan, progress, report);
    try_images(runner, steps, plan, parts, report);
    PassEvidence evidence;
    for (const SweepCase& one : report.cases) evidence.add(plan.job.on(one.size), one.audit);
    if (report.failures() == 0) report.error = evidence.why_empty(plan.job);
    if (!report.cases.empty()) sweep_variations(backend, kernel, plan, parts, stop, report);
    add_cost(plan, kernel, report);
  } catch (const Interrupted&) {
    report.was_interrupted = true;
    throw InterruptedWith(std::move(report));
  }
  add_notes(plan, kernel, report);
  std::ranges::stable_sort(report.cases, {}, [](const SweepCase& c) { return c.size.pixels(); });
  return report;
}

void try_variations(Backend& backend, Kernel& kernel, const SweepPlan& plan,
                    const Progress& progress, SweepReport& report) {
  SweepProgress parts(plan, progress);
  sweep_variations(backend, kernel, plan, parts, {}, report);
}

SweepReport try_sweep(CaseRunner& runner, const SweepPlan& plan) {
  SweepReport report;
  SweepSteps steps(runner, plan, report);
  for (const SweepStep& step : plan.steps) {
    if (report.failures() == 0) steps.take(step);
  }
  if (report.failures() == 0) try_padded_rows(runner, plan, report);
  for (const SourceLoader& load : plan.images) {
    if (report.failures() == 0) steps.take(load());
  }
  if (report.verdict() != Check::passed) return report;
  for (const Variation& variation : variations_of(plan)) {
    if (SweepReport varied = try_sweep(runner, variation.plan); varied.failures() > 0)
      return varied;
  }
  return report;
}

}  // namespace lumascope
