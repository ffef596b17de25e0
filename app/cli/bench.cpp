#include "bench/regression.hpp"
#include "cli/clips.hpp"
#include "cli/modes.hpp"
#include "cli/output.hpp"
#include "io/write.hpp"
#include "os/interrupt.hpp"
#include "os/read_text.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "verify/oracles.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope::cli {
namespace {

/// Each kernel through each whole clip. The first frame of each clip joins the plan's sources.
std::vector<ClipReport> run_through_clips(const Options& options, Backend& backend, BenchPlan& plan,
                                          const Progress& progress) {
  std::vector<ClipReport> reports;
  Oracles oracles(backend.device);
  for (const ClipPlan& clip : clip_plans(options)) {
    std::optional<Source> first;
    for (const Choices& choices : plan.kernels) {
      const OpenedKernel opened = open_kernel(choices, backend);
      // Its row in the race says why.
      if (!opened.kernel) continue;
      const Job job = oracles.judged(resolve(choices, opened.profile.contract));
      reports.push_back(
          check_clip(backend, *opened.kernel, job, clip, progress, [&](const CheckedFrame& frame) {
            if (!first) first = frame.job.source();
          }));
      reports.back().kernel = label_with(job.kernel().name(), opened.profile.parameters);
      throw_if_interrupted();
    }
    plan.sources.push_back(first ? *first : chosen_frame(clip).source);
  }
  return reports;
}

BenchReport race_kernels(const Options& options, const Progress& progress) {
  const Choices shared = choices_beside_files(options, true);
  BenchPlan plan{.pitched_too = options.pitched,
                 .are_sources_named = !options.sizes.empty() || !options.images.empty(),
                 .rule = options.rule};
  if (!options.timings.empty()) plan.timings = options.timings;
  plan.images = look_over_images(options).loaders;
  std::vector<Size> sizes = options.sizes;
  if (sizes.empty() && options.images.empty())
    sizes.assign(std::begin(kBenchSizes), std::end(kBenchSizes));
  for (const Size size : sizes)
    plan.sources.push_back({size, {options.pattern.value_or(Pattern::noise), options.seed}});

  const auto [backend, fallback] = open_chosen_backend(options);
  plan.kernels = choices_for_each(options, *backend, shared);
  const Job first = first_job(options);
  plan.job = first.makes_gray() ? resolve(shared).with_batch(first.batch())
                                : Oracles(backend->device).judged(first);
  require_one_input(options, plan.job);
  const std::vector<ClipReport> clips = run_through_clips(options, *backend, plan, progress);
  BenchReport report = run_benchmark(*backend, plan, progress);
  report.clips = clips;
  for (const ClipReport& clip : clips) {
    for (const std::string& note : clip.notes) report.note(note);
    if (const std::optional<Error>& error = clip.error) report.note(error->what());
  }
  for (const std::string& note : {fallback, point_to_sweep(options.worker.compiler_flags)}) {
    if (!note.empty()) report.note(note);
  }
  return report;
}

/// A benchmark, and how it stands against --compare.
struct Measured {
  BenchReport report;
  std::optional<Regressions> regressions;
};

Measured measure_against(const std::optional<Baseline>& before, const Options& options,
                         Measurement measure) try {
  ProgressBar progress;
  Measured measured{measure(options, std::ref(progress))};
  const BenchReport& report = measured.report;
  if (report.rows.empty())
    throw CapacityError("nothing could be measured. {}", join(report.remarks(), " "));
  if (before) {
    measured.regressions = find_regressions(*before, parse_baseline(to_json(report), "this run"),
                                            report.timer_step_us + report.device.process_offset_us,
                                            options.threshold_percent);
  }
  return measured;
} catch (const InterruptedWith<BenchReport>& stopped) {
  if (!stopped.so_far.rows.empty())
    deliver_unfinished(
        to_string(stopped.so_far) + "\nThe run was stopped, so these are not all of its results.\n",
        options.json);
  throw;
}

Measured measure_past_noise(const std::optional<Baseline>& before, Options options,
                            Measurement measure) {
  Measured first = measure_against(before, options, measure);
  // A kernel that was wrong once must not get a second chance.
  if (!first.regressions || first.regressions->too_noisy() == 0 ||
      first.report.verdict() == Check::failed ||
      !std::ranges::all_of(options.images, can_be_read_again))
    return first;
  warn(formatted("there is too much noise to tell for {}, so measuring {} times as long",
                 counted(first.regressions->too_noisy(), "result"), kLongerBudget));
  options.rule = {.noise = 0, .seconds = kLongerBudget * options.rule.seconds};
  Measured longer = measure_against(before, options, measure);
  if (longer.regressions) longer.regressions->was_measured_longer = true;
  return longer;
}

bool may_be_slower(const Regressions& found) {
  return std::ranges::any_of(found.changes, [](const TimeChange& change) {
    return change.is_too_noisy && change.share() > 0;
  });
}

}  // namespace

ExitCode report_benchmark(const Options& options, Measurement measure) try {
  // First, since it may be unreadable, and --json may be about to replace it.
  std::optional<Baseline> before;
  if (!options.baseline.empty())
    before = parse_baseline(read_text(options.baseline), options.baseline.native());

  const auto [report, regressions] = measure_past_noise(before, options, measure);
  std::string text = SourceFiles(report).for_editors(to_string(report));
  if (before && before->device != report.device.name) {
    warn(formatted("warning: {} was measured on another device ({}), so the times may not compare",
                   options.baseline.string(), before->device));
  }
  if (regressions && regressions->has_other_arguments) {
    warn(formatted(
        "warning: {} was measured with other values of --arg, so the times may not compare",
        options.baseline.string()));
  }
  if (regressions)
    text += formatted("\nAgainst {}: {}", options.baseline.string(), to_string(*regressions));
  const bool has_nothing_in_common = regressions && regressions->changes.empty();
  const Check verdict =
      both_checks(report.verdict(), check_that(!regressions || regressions->count() == 0));
  // Neither a slip in a flag nor a worse kernel may cost the baseline.
  const bool keeps_baseline = (has_nothing_in_common || verdict != Check::passed ||
                               (regressions && may_be_slower(*regressions))) &&
                              input_overwritten_by(options.json, {options.baseline}) != nullptr;
  if (keeps_baseline) text += formatted("{} is left as it was.\n", options.baseline.string());
  if (regressions) text += describe_noise(*regressions);
  deliver(text, to_json(report, regressions), keeps_baseline ? "" : options.json);
  deliver_junit(to_junit(report, regressions), options.junit);
  if (!has_nothing_in_common || verdict != Check::passed) return exit_code(verdict, report.clips);
  warn(formatted(
      "{} has no kernel, size, output size, batch, pixel format and timing in common with this run",
      options.baseline.string()));
  return ExitCode::bad_input;
} catch (const Error& error) {
  deliver_junit_of(error, options.junit);
  throw;
}

ExitCode run_bench(const Options& options) {
  return report_benchmark(options, race_kernels);
}

}  // namespace lumascope::cli
