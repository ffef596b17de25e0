#include "verify/case_runner.hpp"

#include "core/interrupt.hpp"
#include "core/stopwatch.hpp"

namespace lumascope {

Workspace CaseRunner::workspace_for(const Layout& layout) {
  throw_if_stopped(stop_);
  if (const auto refusal = kernel_.refusal(layout)) throw CapacityError("{}", *refusal);
  if (buffer_.bytes < layout.bytes()) {
    // The old one goes first, since there may not be room for both.
    buffer_ = {};
    kernel_.release_workspace();
    // Roomy, so that a user's kernel need not import a new one for each size.
    buffer_ =
        backend_.allocator->allocate(std::max(layout.bytes(), 40UL << 20U), kernel_.placement());
  }
  return {buffer_, layout};
}

void CaseRunner::noting_faults(SweepCase& result, const std::function<void()>& launch) {
  try {
    launch();
  } catch (const KernelError& error) {
    hangs_ += dynamic_cast<const KernelHang*>(&error) != nullptr ? 1 : 0;
    result.fault = error.what();
  }
}

SweepCase CaseRunner::run(const Problem& problem, Size size, const PatternSpec& spec,
                          bool pitched) {
  return run_on(problem, {size, spec}, pitched);
}

SweepCase CaseRunner::run_on(const Problem& problem, const Source& source, bool pitched) {
  SweepCase result{.size = source.size,
                   .pattern = source.pattern.pattern,
                   .pitched = pitched,
                   .image = source.file};
  if (!source.image) result.seed = source.pattern.seed;
  RunChecker checker(workspace_for({source.size, problem.formats, 1, pitched}));
  // Returns the fingerprint of the result.
  const auto run_once = [&] {
    const Stopwatch running;
    noting_faults(result, [&] { checker.run(backend_, kernel_, source, problem); });
    seconds_per_run_ = running.seconds();
    result.audit.merge(checker.examine(backend_, problem).audit());
    backend_.passes->take_fingerprint(checker.workspace().output());
    return backend_.passes->results().fingerprint;
  };
  const std::uint64_t first = run_once();
  result.unrepeatable = result.fault.empty() && run_once() != first && result.fault.empty();
  return result;
}

void CaseRunner::run_over_old_result(const Problem& problem, SweepCase& result) {
  if (!result.passed()) return;
  const Workspace workspace = workspace_for({result.size, problem.formats});
  const PatternSpec other{Pattern::noise, seed_ + 1};
  backend_.passes->generate(other, workspace.input());
  backend_.queue->wait();
  noting_faults(result, [&] {
    kernel_.run(workspace, problem.weights);
    if (audit_as_left(backend_, workspace, 0, problem).passed()) return;
    // The old result is to blame only if a poisoned output puts the kernel right.
    const Audit again = audit_run(backend_, kernel_, workspace, {result.size, other}, problem);
    result.keeps_old_result = again.passed();
    if (!again.passed()) result = {result.size, other.pattern, other.seed, again};
  });
}

void CaseRunner::run_fenced(const Problem& problem, SweepCase& result) {
  // A write near the input would fault too, and pass for a read.
  if (!result.fault.empty() || result.audit.guards.input_modified) return;
  const Workspace workspace = workspace_for({result.size, problem.formats});
  noting_faults(result, [&] {
    result.audit.guards.overread = kernel_.reads_outside_input(workspace, problem.weights);
  });
}

}  // namespace lumascope
