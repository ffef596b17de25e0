#include "verify/diagnosis/other_flags.hpp"

#include "verify/sweep.hpp"

namespace lumascope {
namespace {

/// Whole blocks of every usual shape, so that only the values are in question. A kernel that takes
/// bytes for floats stays within the guard bands at this size.
constexpr Size kTrialSize{64, 64};

/// The present ones first.
std::vector<Formats> formats_to_try(const Formats& present, const Signature& signature) {
  std::vector<Formats> all{present};
  for (const SampleType input : signature.sample_types(0, present.input.type)) {
    for (const SampleType output : signature.sample_types(1, present.output.type)) {
      for (const bool planar : {false, true}) {
        for (const auto& [name, order] : kChannelOrders) {
          const Formats formats{{order, input, planar}, {ChannelOrder::gray, output}};
          if (order != ChannelOrder::gray && formats != present) all.push_back(formats);
        }
      }
    }
  }
  return all;
}

/// The weights for which one run in these formats is right on every pattern of the plan.
std::optional<Problem> right_problem(CaseRunner& runner, const SweepPlan& plan,
                                     const Formats& formats) {
  std::vector<Problem> problems{plan.problem.in(formats)};
  for (const auto& preset : kWeightPresets)
    problems.push_back({formats, preset.value, problems[0].tolerance});
  RunChecker checker(runner.workspace_for({kTrialSize, formats}));
  // Noise comes first whatever the plan, since a flat image is right in too many ways.
  std::vector<Pattern> patterns = plan.patterns;
  if (patterns.front() != Pattern::noise) patterns.insert(patterns.begin(), Pattern::noise);
  for (const Pattern pattern : patterns) {
    checker.run(runner.backend(), runner.kernel(), {kTrialSize, {pattern, plan.seed}},
                plan.problem.in(formats));
    std::erase_if(problems, [&](const Problem& problem) {
      return !checker.examine(runner.backend(), problem).inspection.verdict.passed();
    });
    if (problems.empty()) return std::nullopt;
  }
  return problems.front();
}

std::optional<Problem> find_right_problem(CaseRunner& runner, const SweepPlan& plan,
                                          const Signature& signature) {
  for (const Formats& formats : formats_to_try(plan.problem.formats, signature)) {
    try {
      if (const auto problem = right_problem(runner, plan, formats)) return problem;
    } catch (const KernelHang&) {
      break;
    } catch (const KernelBadAddress&) {
      break;
    } catch (const KernelError&) {  // NOLINT(bugprone-empty-catch)
      // A Python kernel refuses tensors of a shape that it was not written for.
    }
  }
  return std::nullopt;
}

}  // namespace

FlagSuggestion suggest_other_flags(CaseRunner& runner, const SweepPlan& plan,
                                   const Signature& signature) {
  const std::optional<Problem> right = find_right_problem(runner, plan, signature);
  if (!right || *right == plan.problem) return {};
  Sentences flags;
  if (right->formats != plan.problem.formats)
    flags.push_back("--pixels " + to_string(right->formats));
  if (right->weights != plan.problem.weights)
    flags.push_back("--weights " + to_string(right->weights));
  SweepPlan other = plan;
  other.problem = *right;
  if (passes_sweep(runner, other)) return {formatted("It passes with {}.", join(flags, " ")), true};
  return {formatted("Its values are right for {}, though it has other faults.", join(flags, " "))};
}

}  // namespace lumascope
