#include "cli/modes.hpp"

#include "backend/builtin_kernel.hpp"
#include "cli/output.hpp"
#include "io/listing.hpp"
#include "io/message.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope::cli {

ChosenBackend open_chosen_backend(const Options& options) {
  const Candidates candidates = find_devices(options.backend);
  const std::string& why = candidates.why_not_cuda;
  return {open_backend(candidates.devices.front()),
          why.empty() ? "" : formatted("Using the cpu back end, because {}.", why)};
}

std::vector<KernelSpec> chosen_kernels(const Options& options, const Backend& backend,
                                       const Formats& formats) {
  std::vector<KernelSpec> kernels;
  for (const std::string& name : options.kernels) {
    if (name == "all") {
      std::ranges::copy(builtin_specs(backend, formats), std::back_inserter(kernels));
      continue;
    }
    std::ranges::copy(variants_of(KernelSpec::parse(name, options.worker), options.sweeps),
                      std::back_inserter(kernels));
    if (!kernels.back().is_file()) find_builtin(backend, name, formats);
  }
  if (kernels.empty()) kernels.emplace_back();
  return kernels;
}

Problem shared_problem(const Options& options, bool must_agree) {
  if (!options.reference.empty()) return options.problem;
  std::optional<Problem> shared;
  std::string first;
  for (const std::string& name : options.kernels | std::views::filter(is_kernel_file)) {
    for (const KernelSpec& spec :
         variants_of(KernelSpec::parse(name, options.worker), options.sweeps)) {
      const std::optional<infer::Reading> bare = reading_of(spec);
      const Problem own = bare ? bare->problem : options.problem;
      const std::string label = label_with(name, spec.parameters);
      if (!shared) {
        shared = own;
        first = label;
      }
      if (own.formats == shared->formats) {
        // A bare kernel brings its own weights in any case, and the others must keep theirs.
        if (!bare) shared = own;
      } else if (must_agree) {
        throw InputError(
            "{} takes {} and {} takes {}, so they cannot race: give --pixels, or time them apart",
            first, to_string(shared->formats), label, to_string(own.formats));
      }
    }
  }
  return shared.value_or(options.problem);
}

Problem with_reference(Problem problem, const Options& options, const DeviceInfo& device) {
  if (options.reference.empty()) return problem;
  problem.reference = std::make_shared<Reference>(reference_spec(options), problem.formats, device);
  problem.reference->load();
  return problem;
}

ui::SessionOptions session_options(const Options& options, const Backend& backend) {
  return {
      .workbench = {.images = options.images,
                    .layout = options.layout,
                    .pattern = {options.pattern.value_or(Pattern::scene), options.seed},
                    .size =
                        options.sizes.empty() ? std::nullopt : std::optional(options.sizes.front()),
                    .kernels = chosen_kernels(options, backend, options.problem.formats),
                    .problem = options.problem,
                    .reference = options.reference.empty() ? std::nullopt
                                                           : std::optional(reference_spec(options)),
                    .worker = options.worker},
      .settings = {.view = options.view.value_or(ui::ViewMode::split)},
      .headless = true};
}

NamedImages look_over_images(const Options& options) {
  NamedImages images;
  ProgressBar progress;
  const std::vector<std::filesystem::path> files = list_images(options.images).images;
  for (const std::filesystem::path& file : files) {
    progress(static_cast<double>(images.loaders.size()) / static_cast<double>(files.size()),
             "reading " + file.filename().string());
    const LoadedImage image = read_image(file, {.layout = options.layout, .as_bytes = true});
    if (!image.notes.empty()) progress.erase();
    for (const std::string& note : image.notes) warn(about_file(file, note));
    if (std::ranges::count(images.sizes, image.pixels.size()) == 0)
      images.sizes.push_back(image.pixels.size());
    images.loaders.emplace_back([file, layout = options.layout] {
      return Source::of(std::make_shared<PackedImage>(read_image(file, {layout}).pixels), file);
    });
  }
  return images;
}

}  // namespace lumascope::cli
