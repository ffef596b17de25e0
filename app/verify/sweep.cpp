#include "verify/sweep.hpp"

#include "core/stopwatch.hpp"
#include "verify/diagnosis/extent.hpp"
#include "verify/diagnosis/findings.hpp"
#include "verify/diagnosis/probe.hpp"

namespace lumascope {
namespace {

/// Each costs a whole timeout.
constexpr int kMostHangs = 3;
/// Each read that is caught costs the kernel its process, which on a GPU is slow to start.
constexpr double kMostOverreadSeconds = 2;

/// Takes one kernel through the steps of a plan.
class Sweep {
 public:
  Sweep(CaseRunner& runner, const SweepPlan& plan) : runner_(runner), plan_(plan) {}

  std::vector<SweepCase> cases;  ///< In the order of their runs.
  Sentences notes;

  /// False if the sweep has to end without this step.
  bool take(const SweepStep& step) {
    const std::string size = to_string(step.size);
    if (runner_.hangs() >= kMostHangs || elapsed_.seconds() > plan_.total_seconds) {
      notes.push_back(formatted("After {}, the sizes from {} on were left out.",
                                runner_.hangs() >= kMostHangs
                                    ? counted(runner_.hangs(), "hang")
                                    : formatted("{:g} s", plan_.total_seconds),
                                size));
      return false;
    }
    try {
      if (step.kind == SweepStep::Kind::large) require_ample_means(step.size);
      run_patterns(step);
    } catch (const CapacityError& error) {
      note_left_out(size, error.what());
    }
    return true;
  }

 private:
  /// One note for each reason, however many sizes it rules out.
  void note_left_out(const std::string& size, const std::string& reason) {
    const auto [known, is_new] = left_out_.try_emplace(reason, LeftOut{notes.size(), size});
    if (is_new) notes.emplace_back();
    LeftOut& sizes = known->second;
    const std::int64_t more = sizes.count++;
    notes[sizes.note] = formatted("Left out at {}{}: {}.", sizes.first,
                                  more == 0 ? "" : " and " + counted(more, "more size"), reason);
  }

  /// Nobody asked for this size, so a right kernel must not fail for want of time or memory.
  void require_ample_means(Size size) const {
    if (seconds_per_pixel_ * static_cast<double>(size.pixels()) > plan_.launch_seconds / 2)
      throw CapacityError("the kernel is too slow for it, unless --timeout is raised");
    const std::size_t wanted = 3 * Layout{size, plan_.problem.formats}.bytes();
    if (runner_.backend().allocator->free_bytes() < wanted)
      throw CapacityError("it is tried only with {} of memory free", bytes_text(wanted));
  }

  void run_patterns(const SweepStep& step) {
    SweepCase first = runner_.run(plan_.problem, step.size, plan_.patterns.front());
    if (first.fault.empty() && step.size.pixels() > most_pixels_) {
      most_pixels_ = step.size.pixels();
      seconds_per_pixel_ = runner_.seconds_per_run() / static_cast<double>(most_pixels_);
    }
    if (step.kind == SweepStep::Kind::whole) {
      runner_.run_over_old_result(plan_.problem, first);
      look_for_overread(first);
    }
    cases.push_back(first);
    if (step.kind != SweepStep::Kind::whole) return;
    for (const Pattern pattern : plan_.patterns | std::views::drop(1)) {
      if (!cases.back().fault.empty()) return;
      cases.push_back(runner_.run(plan_.problem, step.size, pattern));
      // Where a kernel reads does not depend on the pattern.
      cases.back().audit.guards.overread = first.audit.guards.overread;
    }
  }

  void look_for_overread(SweepCase& result) {
    if (overread_seconds_ > kMostOverreadSeconds) return;
    const Stopwatch looking;
    try {
      runner_.run_fenced(plan_.problem, result);
    } catch (const CapacityError&) {
      notes.push_back(formatted("At {} there was no memory to look for reads outside the input.",
                                to_string(result.size)));
    }
    if (!result.audit.guards.overread) return;
    // Starts the next process, to count that too.
    runner_.run(plan_.problem, result.size, result.pattern);
    overread_seconds_ += looking.seconds();
    if (overread_seconds_ <= kMostOverreadSeconds) return;
    notes.push_back(formatted("After {}, reads outside the input were no longer looked for.",
                              to_string(result.size)));
  }

  CaseRunner& runner_;
  const SweepPlan& plan_;
  struct LeftOut {
    std::size_t note = 0;
    std::string first;
    std::int64_t count = 0;
  };
  std::map<std::string, LeftOut> left_out_;
  Stopwatch elapsed_;
  std::int64_t most_pixels_ = 0;
  double seconds_per_pixel_ = 0;
  double overread_seconds_ = 0;
};

void explain_failure(CaseRunner& runner, const SweepPlan& plan, const ValueSample& values,
                     SweepReport& report) try {
  report.reproduction = reproduce(runner, plan, report.cases);
  report.diagnosis = find_causes(runner, plan, report, values);
  const std::string contest = compare_with_contest(runner, plan.problem, report.cases);
  if (!contest.empty() && report.reproduction.dependence.empty()) report.notes.push_back(contest);
} catch (const CapacityError& error) {
  // The verdict stands without a cause.
  report.notes.push_back(formatted("The search for the cause ended early: {}.", error.what()));
}

/// A kernel that is told the pitches has to go by them, which dense rows cannot show. This comes
/// after a sweep that has passed, so that a failure here has only that one cause.
void try_padded_rows(CaseRunner& runner, const SweepPlan& plan, SweepReport& report) {
  constexpr std::int64_t kMostPixels = 1920 * 1080;
  for (const SweepStep& step : plan.steps) {
    const Layout padded{step.size, plan.problem.formats, 1, true};
    if (step.kind != SweepStep::Kind::whole || step.size.pixels() > kMostPixels ||
        runner.kernel().refusal(padded))
      continue;
    report.cases.push_back(
        runner.run(plan.problem, step.size, {plan.patterns.front(), plan.seed}, true));
    if (report.cases.back().passed()) continue;
    report.reproduction = {.sizes = {step.size}};
    report.diagnosis.push_back(
        formatted("It is right on dense rows, but wrong on padded ones at {}: look for the width "
                  "used in place of a pitch, or one image's pitch used for the other.",
                  to_string(step.size)));
    return;
  }
}

}  // namespace

SweepReport run_sweep(Backend& backend, Kernel& kernel, const SweepPlan& plan,
                      const Progress& progress, const std::stop_token& stop) {
  CaseRunner runner(backend, kernel, plan.seed, stop);
  Sweep sweep(runner, plan);
  double done = 0;
  for (const SweepStep& step : plan.steps) {
    progress(done++ / static_cast<double>(plan.steps.size()), to_string(step.size));
    if (!sweep.take(step)) break;
  }
  if (sweep.cases.empty())
    throw CapacityError("nothing could be checked. {}", join(sweep.notes, " "));

  SweepReport report{.cases = std::move(sweep.cases),
                     .notes = std::move(sweep.notes),
                     .problem = plan.problem,
                     .profile = kernel.profile()};
  ValueSample values;
  if (runner.hangs() < kMostHangs && !plan.problem.reference) {
    // Values outside [0, 1] could fail a kernel that the user has chosen not to give them to.
    const bool is_wide =
        !report.passed() || std::ranges::count(plan.patterns, Pattern::special) > 0;
    values = sample_values(runner, plan.problem, is_wide);
    if (report.passed() && !values.run.passed()) report.cases.push_back(values.run);
  }
  report.diagnosis = values.findings;
  if (!report.passed()) {
    progress(1, "looking for the cause");
    explain_failure(runner, plan, values, report);
  } else if (kernel.has_own_process()) {
    try_padded_rows(runner, plan, report);
  }
  for (const Sentences& more : {plan.notes, kernel.caveats()})
    report.notes.insert(report.notes.end(), more.begin(), more.end());
  std::ranges::stable_sort(report.cases, {}, [](const SweepCase& c) { return c.size.pixels(); });
  return report;
}

bool passes_sweep(CaseRunner& runner, const SweepPlan& plan) {
  Sweep sweep(runner, plan);
  return std::ranges::all_of(plan.steps, [&](const SweepStep& step) {
    return sweep.take(step) && std::ranges::all_of(sweep.cases, &SweepCase::passed);
  });
}

}  // namespace lumascope
