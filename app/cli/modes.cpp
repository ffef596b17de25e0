#include "cli/modes.hpp"

#include "io/message.hpp"

namespace lumascope::cli {

ChosenBackend open_chosen_backend(const Options& options) {
  const Candidates candidates = find_devices(options.backend);
  const std::string& why = candidates.why_not_cuda;
  return {open_backend(candidates.devices.front()),
          why.empty() ? "" : formatted("Using the cpu back end, because {}.", why)};
}

std::vector<std::string> chosen_kernels(const Options& options, const Backend& backend) {
  const std::vector<std::string> builtins = builtin_names(backend);
  std::vector<std::string> kernels;
  for (const std::string& kernel : options.kernels) {
    if (kernel == "all") {
      kernels.insert(kernels.end(), builtins.begin(), builtins.end());
    } else {
      kernels.push_back(is_kernel_file(kernel) ? kernel : find_builtin(backend, kernel).name);
    }
  }
  return kernels.empty() ? std::vector{builtins.front()} : kernels;
}

ui::SessionOptions session_options(const Options& options, const Backend& backend) {
  return {.images = options.images,
          .layout = options.layout,
          .pattern = {options.pattern.value_or(Pattern::scene), options.seed},
          .size = options.sizes.empty() ? std::nullopt : std::optional(options.sizes.front()),
          .kernels = chosen_kernels(options, backend),
          .criteria = options.criteria,
          .worker = options.worker,
          .settings = {.view = options.view.value_or(ui::ViewMode::split)},
          .headless = true};
}

Source load_source(const std::filesystem::path& file, const Options& options) {
  LoadedImage image = read_image(file, {options.layout});
  for (const std::string& note : image.notes) warn(about_file(file, note));
  return Source::of(std::make_shared<RgbImage>(std::move(image.pixels)), file);
}

}  // namespace lumascope::cli
