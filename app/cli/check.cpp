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

/// The command that shows a case in the viewer.
std::string viewer_command(const Options& options, const std::string& kernel,
                           const SweepCase& failure) {
  std::string command =
      formatted("lumascope --kernel {} --generate {} --size {}x{} --view error", shell_word(kernel),
                name_of(kPatterns, failure.pattern), failure.size.width, failure.size.height);
  const Options defaults;
  const Tolerance& tolerance = options.problem.tolerance;
  if (options.seed != defaults.seed) command += formatted(" --seed {}", options.seed);
  if (options.problem.weights != defaults.problem.weights)
    command += " --weights=" + to_string(options.problem.weights);
  const Formats& formats = options.problem.formats;
  if (formats != defaults.problem.formats) command += " --pixels " + to_string(formats);
  if (tolerance != Tolerance::usual_for(formats.output.type))
    command += formatted(" --atol {} --rtol {}", tolerance.absolute, tolerance.relative);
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

SweepPlan plan_of(const Options& options) {
  SweepPlan plan{.seed = options.seed, .problem = options.problem};
  if (!options.sizes.empty()) plan.sizes = options.sizes;
  if (options.huge) plan.sizes.push_back(kHugeSize);
  if (options.pattern) plan.patterns = {*options.pattern};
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
                                  plan_of(options), std::ref(progress)));
    } catch (const KernelError& error) {
      progress.erase();
      warn(error.what());
      reports.push_back({.build_error = error.what()});
    }
    reports.back().kernel = spec.name_among(kernels);
    if (!fallback.empty()) reports.back().notes.push_back(fallback);
    texts.push_back(to_string(reports.back()));
    if (const SweepCase* failure = reports.back().smallest_failure()) {
      texts.back() +=
          formatted("\nThe smallest failing size is {}. To see it:\n  {}\n",
                    to_string(failure->size), viewer_command(options, spec.source, *failure));
    }
  }
  const DeviceInfo& device = backend->device;
  deliver(formatted("{} · {}\n{}", device.name, name_of(kBackendKinds, device.backend),
                    join(texts, "\n")),
          to_json(device, options.problem, reports), options.json);
  return exit_code(std::ranges::all_of(reports, &SweepReport::passed));
}

}  // namespace lumascope::cli
