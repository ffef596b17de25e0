#include <cstring>

#include "bench/json.hpp"
#include "cli/modes.hpp"
#include "cli/output.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope::cli {
namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char c) {
    return std::isalnum(c & 0xFF) != 0 || std::strchr("_-+=,./", c) != nullptr;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

/// The flags that choose the same kernel, problem and device again.
std::string same_job(const Options& options, const std::string& kernel) {
  std::string command = "--kernel " + shell_word(kernel);
  const Options defaults;
  const Tolerance& tolerance = options.problem.tolerance;
  if (options.problem.weights != defaults.problem.weights)
    command += " --weights=" + to_string(options.problem.weights);
  const Formats& formats = options.problem.formats;
  if (formats != defaults.problem.formats) command += " --pixels " + to_string(formats);
  if (tolerance != Tolerance::usual_for(formats.output.type))
    command += formatted(" --atol {} --rtol {}", tolerance.absolute, tolerance.relative);
  if (options.worker.timeout_seconds != defaults.worker.timeout_seconds)
    command += formatted(" --timeout {}", options.worker.timeout_seconds);
  if (options.backend.kind == BackendKind::cpu) command += " --backend cpu";
  if (options.backend.ordinal) command += formatted(" --device {}", *options.backend.ordinal);
  if (options.worker.python != defaults.worker.python)
    command += " --python " + shell_word(options.worker.python);
  for (const std::string& flag : options.worker.compiler_flags) {
    command += " --kernel-flags=" +
               shell_word(flag.find(' ') == std::string::npos ? flag : '"' + flag + '"');
  }
  return command;
}

std::string size_flag(Size size) {
  return formatted(" --size {}x{}", size.width, size.height);
}

/// The smallest failing size, and a command that is known to show a failure.
std::string how_to_see(const Options& options, const std::string& kernel,
                       const SweepReport& report) {
  const Size smallest = report.smallest_failure()->size;
  const std::string job = same_job(options, kernel);
  const auto& [in_viewer, sizes, dependence] = report.reproduction;
  std::string command;
  if (in_viewer) {
    command = formatted("{} --generate {}{} --view error", job,
                        name_of(kPatterns, in_viewer->pattern), size_flag(in_viewer->size));
  } else {
    command = "--check " + job;
    for (const Size size : sizes.empty() ? options.sizes : sizes) command += size_flag(size);
    if (options.pattern)
      command += formatted(" --generate {}", name_of(kPatterns, *options.pattern));
    if (options.huge && sizes.empty()) command += " --huge";
  }
  const std::uint32_t seed = in_viewer ? in_viewer->seed.value_or(options.seed) : options.seed;
  if (seed != Options{}.seed) command += formatted(" --seed {}", seed);
  const bool is_the_smallest = !in_viewer || in_viewer->size == smallest;
  return formatted("\nThe smallest failing size is {}. To see {}:\n  lumascope {}\n",
                   to_string(smallest), is_the_smallest ? "it" : "one that the viewer can show",
                   command);
}

SweepPlan plan_of(const Options& options, BackendKind backend) {
  SweepPlan plan = options.sizes.empty() ? SweepPlan::full(options.problem, backend)
                                         : SweepPlan{.problem = options.problem};
  plan.seed = options.seed;
  plan.launch_seconds = options.worker.timeout_seconds;
  for (const Size size : options.sizes) plan.steps.push_back({size});
  if (options.pattern) plan.patterns = {*options.pattern};
  if (options.huge) {
    plan.steps.push_back({kHugeSize});
    plan.notes.clear();
  }
  return plan;
}

}  // namespace

ExitCode run_check(const Options& options) {
  const auto [backend, fallback] = open_chosen_backend(options);
  std::vector<SweepReport> reports;
  std::vector<std::string> texts;
  const std::vector<KernelSpec> kernels = chosen_kernels(options, *backend);
  for (const KernelSpec& spec : kernels) {
    ProgressBar progress;
    progress(0, "building " + spec.source);
    try {
      reports.push_back(run_sweep(*backend, *open_kernel(spec, options.problem.formats, *backend),
                                  plan_of(options, backend->device.backend), std::ref(progress)));
    } catch (const KernelError& error) {
      progress.erase();
      warn(error.what());
      reports.push_back({.build_error = error.what()});
    }
    reports.back().kernel = spec.name_among(kernels);
    if (!fallback.empty()) reports.back().notes.push_back(fallback);
    texts.push_back(to_string(reports.back()));
    if (reports.back().smallest_failure() != nullptr)
      texts.back() += how_to_see(options, spec.source, reports.back());
  }
  const DeviceInfo& device = backend->device;
  deliver(formatted("{} · {}\n{}", device.name, name_of(kBackendKinds, device.backend),
                    join(texts, "\n")),
          to_json(device, options.problem, reports), options.json);
  return exit_code(std::ranges::all_of(reports, &SweepReport::passed));
}

}  // namespace lumascope::cli
