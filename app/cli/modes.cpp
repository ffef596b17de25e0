#include "cli/modes.hpp"

#include "backend/builtin_kernel.hpp"
#include "io/message.hpp"

namespace lumascope::cli {

ChosenBackend open_chosen_backend(const Options& options) {
  const Candidates candidates = find_devices(options.backend);
  const std::string& why = candidates.why_not_cuda;
  return {open_backend(candidates.devices.front()),
          why.empty() ? "" : formatted("Using the cpu back end, because {}.", why)};
}

std::vector<KernelSpec> chosen_kernels(const Options& options, const Backend& backend) {
  const Formats& formats = options.problem.formats;
  std::vector<KernelSpec> kernels;
  for (const std::string& name : options.kernels) {
    if (name == "all") {
      std::ranges::copy(builtin_specs(backend, formats), std::back_inserter(kernels));
      continue;
    }
    kernels.push_back(KernelSpec::parse(name, options.worker));
    if (!kernels.back().is_file()) find_builtin(backend, name, formats);
  }
  if (kernels.empty()) kernels.emplace_back();
  return kernels;
}

ui::SessionOptions session_options(const Options& options, const Backend& backend) {
  return {.workbench = {.images = options.images,
                        .layout = options.layout,
                        .pattern = {options.pattern.value_or(Pattern::scene), options.seed},
                        .size = options.sizes.empty() ? std::nullopt
                                                      : std::optional(options.sizes.front()),
                        .kernels = chosen_kernels(options, backend),
                        .problem = options.problem,
                        .worker = options.worker},
          .settings = {.view = options.view.value_or(ui::ViewMode::split)},
          .headless = true};
}

Source load_source(const std::filesystem::path& file, const Options& options) {
  LoadedImage image = read_image(file, {options.layout});
  for (const std::string& note : image.notes) warn(about_file(file, note));
  return Source::of(std::make_shared<PackedImage>(std::move(image.pixels)), file);
}

}  // namespace lumascope::cli
