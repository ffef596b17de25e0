#include "verify/run_checker.hpp"

#include "verify/reference.hpp"

namespace lumascope {
namespace {

/// Judges one slot as it is now, with nothing for display. Waits.
Inspection inspect_slot(Backend& backend, const Workspace& workspace, int slot,
                        const Problem& problem, const ExpectedImage& expected) {
  backend.passes->inspect({.input = workspace.input(slot),
                           .output = workspace.output(slot),
                           .rule = PixelRule::of(problem),
                           .expected = expected.pixels});
  return backend.passes->results().inspection;
}

}  // namespace

void RunChecker::run(Backend& backend, Kernel& kernel, const Source& source,
                     const Problem& problem) {
  watch(backend, kernel, source, problem, {}, [&] { kernel.run(workspace_, problem.weights); });
}

TrialTime RunChecker::time(Backend& backend, Kernel& kernel, const Source& source,
                           const Problem& problem, const Trial& trial) {
  TrialTime time;
  watch(backend, kernel, source, problem, trial,
        [&] { time = kernel.time(workspace_, trial, problem.weights); });
  return time;
}

void RunChecker::watch(Backend& backend, const Kernel& kernel, const Source& source,
                       const Problem& problem, const Trial& trial,
                       const std::function<void()>& launch) {
  PixelPasses& passes = *backend.passes;
  const bool writes_source = !std::exchange(input_is_intact_, false) || source != source_;
  source_ = source;
  paint_ = Paint::first;
  overrun_painted_over_ = 0;
  was_input_restored_ = false;
  guards_.reset();
  first_failure_.reset();
  glimpsed_.reset();

  backend.clock->mark(Moment::begin);
  const PixelSpan output = workspace_.output(slot_);
  if (writes_source && !source.image) {
    passes.generate_and_poison(source.pattern, workspace_.input(slot_), output);
  } else {
    if (writes_source) source.write_to(backend, workspace_.input(slot_));
    passes.fill(output, poison_bits(output.format.type));
  }
  passes.visit_guards(guard_job(workspace_, slot_, GuardAction::paint, paint_));
  backend.clock->mark(Moment::prepared);

  const auto finish_preparing = [&] {
    const std::uint64_t fingerprint = passes.results().fingerprint;
    if (writes_source) source_fingerprint_ = fingerprint;
  };
  // A kernel on our own queue comes after the preparation anyway, so the device need not idle.
  const bool waits = kernel.has_own_process() || problem.reference;
  if (waits) finish_preparing();
  expected_ = {};
  if (problem.reference)
    expected_ =
        problem.reference->result_for(backend, workspace_.input(slot_), source_fingerprint_);
  launch();
  if (!waits) finish_preparing();

  if (workspace_.layout().formats.has_integers()) {
    // On an input that the first run had changed, the second could write its fill by chance.
    if (kernel.has_own_process()) restore_input(backend);
    if (kernel.has_own_process() && judges_values_) judge_first_launch(backend, problem);
    change_fills(backend);
    launch();
  }
  if (kernel.has_own_process()) glimpsed_ = trial;
}

void RunChecker::restore_input(Backend& backend) {
  was_input_restored_ =
      backend.passes->fingerprint_of(workspace_.input(slot_)) != source_fingerprint_;
  if (was_input_restored_) source_.write_to(backend, workspace_.input(slot_));
}

void RunChecker::judge_first_launch(Backend& backend, const Problem& problem) {
  const Verdict verdict = inspect_slot(backend, workspace_, slot_, problem, expected_).verdict;
  if (!verdict.passed()) first_failure_ = {verdict, problem};
}

void RunChecker::change_fills(Backend& backend) {
  paint_ = Paint::second;
  if (workspace_.fills().data != nullptr)
    backend.passes->fill_with_opposites(workspace_.output(slot_), workspace_.fills());
  backend.passes->visit_guards(guard_job(workspace_, slot_, GuardAction::repaint, paint_));
  overrun_painted_over_ = static_cast<std::int64_t>(backend.passes->results().guard_count);
}

Examination RunChecker::examine(Backend& backend, const Problem& problem,
                                const DisplayRequest& display) {
  PixelPasses& passes = *backend.passes;
  const InspectionJob job{workspace_.input(slot_),
                          workspace_.output(slot_),
                          PixelRule::of(problem),
                          paint_ == Paint::second ? workspace_.fills() : PixelSpan{},
                          display,
                          expected_.pixels};
  backend.clock->mark(Moment::verify_begin);
  passes.visit_guards(guard_job(workspace_, slot_, GuardAction::count, paint_));
  passes.inspect(job);
  backend.clock->mark(Moment::verify_end);

  const PassResults& found = passes.results();
  const bool input_modified = found.inspection.input_fingerprint != source_fingerprint_;
  if (!guards_) {
    guards_ = {.overrun = overrun_painted_over_ + static_cast<std::int64_t>(found.guard_count),
               .input_modified = input_modified || was_input_restored_,
               .finished_late = glimpsed_ && has_finished_late(backend, workspace_, *glimpsed_)};
  }
  if (input_modified) {
    source_.write_to(backend, workspace_.input(slot_));
    passes.inspect(job);
  }
  input_is_intact_ = true;
  Inspection inspection = passes.results().inspection;
  // The second launch's failure goes first, since only it can tell unwritten pixels from wrong
  // ones.
  if (inspection.verdict.passed() && first_failure_ && first_failure_->second == problem)
    inspection.verdict = first_failure_->first;
  return {inspection, *guards_};
}

Audit RunChecker::audit_writes(Backend& backend, Kernel& kernel, const Source& source) {
  judges_values_ = false;
  run(backend, kernel, source, {workspace_.layout().formats});
  expected_ = {.pixels = workspace_.output(slot_)};
  return examine(backend, {workspace_.layout().formats}).audit();
}

Audit audit_as_left(Backend& backend, const Workspace& workspace, int slot,
                    const Problem& problem) {
  const PixelView input = workspace.input(slot);
  ExpectedImage expected;
  if (problem.reference)
    expected = problem.reference->result_for(backend, input, backend.passes->fingerprint_of(input));
  return {inspect_slot(backend, workspace, slot, problem, expected).verdict};
}

Audit audit_unpoisoned(Backend& backend, const Workspace& workspace, const Problem& problem,
                       const std::function<void()>& launch) {
  PixelPasses& passes = *backend.passes;
  passes.visit_guards(guard_job(workspace, 0, GuardAction::paint, Paint::first));
  const std::uint64_t given = passes.fingerprint_of(workspace.input());
  ExpectedImage expected;
  if (problem.reference)
    expected = problem.reference->result_for(backend, workspace.input(), given);
  launch();
  passes.visit_guards(guard_job(workspace, 0, GuardAction::count, Paint::first));
  const Inspection found = inspect_slot(backend, workspace, 0, problem, expected);
  const GuardReport guards{.overrun = static_cast<std::int64_t>(passes.results().guard_count),
                           .input_modified = found.input_fingerprint != given};
  // Against an input that has changed, right pixels would look wrong.
  return {guards.input_modified ? Verdict{} : found.verdict, guards};
}

bool has_finished_late(Backend& backend, const Workspace& workspace, const Trial& trial) {
  const PixelSpan output = workspace.output(trial.last_slot());
  return backend.passes->fingerprint_of(workspace.glimpse()) !=
         backend.passes->fingerprint_of(output.column(trial.telling_column(output.size)));
}

Audit audit_run(Backend& backend, Kernel& kernel, const Workspace& workspace, const Source& source,
                const Problem& problem) {
  RunChecker checker(workspace);
  checker.run(backend, kernel, source, problem);
  return checker.examine(backend, problem).audit();
}

}  // namespace lumascope
