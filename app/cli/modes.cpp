#include "cli/modes.hpp"

#include "cli/clips.hpp"
#include "cli/output.hpp"
#include "io/listing.hpp"
#include "io/message.hpp"
#include "io/write.hpp"
#include "kernel/builtin_kernel.hpp"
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
    std::ranges::copy(
        variants_of(options.choices.with_kernel(KernelSpec::parse(name, options.worker)),
                    options.sweeps),
        std::back_inserter(kernels));
    if (!kernels.back().is_file()) find_builtin(backend, name, formats);
  }
  if (kernels.empty()) kernels.emplace_back();
  return kernels;
}

Job first_job(const Options& options, bool must_agree) {
  std::optional<Job> first;
  const auto label = [](const Job& job) {
    return label_with(job.kernel().source, job.kernel().parameters);
  };
  for (const std::string& name : options.kernels | std::views::filter(is_kernel_file)) {
    for (const KernelSpec& spec :
         variants_of(options.choices.with_kernel(KernelSpec::parse(name, options.worker)),
                     options.sweeps)) {
      const Choices choices = options.choices.with_kernel(spec);
      Job job;
      try {
        job = resolve(choices, read_kernel(choices).contract);
      } catch (const KernelError&) {
        // It does not compile, which its own row or verdict will say.
        continue;
      }
      if (!first) first = job;
      if (must_agree && job.formats() != first->formats()) {
        throw InputError(
            "{} takes {} and {} takes {}, so they cannot race: give --pixels, or time them apart",
            label(*first), to_string(first->formats()), label(job), to_string(job.formats()));
      }
    }
  }
  return first.value_or(resolve(options.choices));
}

Choices choices_beside_files(const Options& options, bool must_agree) {
  const Job first = first_job(options, must_agree);
  Choices shared = options.choices;
  shared.formats = first.formats();
  if (first.makes_gray()) shared.weights = first.weights();
  return shared;
}

std::vector<Choices> choices_for_each(const Options& options, const Backend& backend,
                                      const Choices& for_builtins) {
  std::vector<Choices> all;
  for (const KernelSpec& spec : chosen_kernels(options, backend, resolve(for_builtins).formats()))
    all.push_back((spec.is_file() ? options.choices : for_builtins).with_kernel(spec));
  return all;
}

void require_sizes(const Job& job, const std::vector<Size>& sizes) {
  for (const Size size : sizes) {
    if (const auto refusal = job.on(size).refusal()) throw InputError("{}", *refusal);
  }
}

void require_one_input(const Options& options, const Job& job) {
  if (job.oracle().is_for_one_input() &&
      list_images(options.images).images.size() + options.sizes.size() != 1) {
    throw InputError(
        "{} is the result for one input: name that image, or give one --size and its --generate",
        job.reference());
  }
}

void warn_of_terms(const Job& job, const KernelProfile& profile) {
  const std::string& name = job.kernel().source;
  if (job.is_unjudged()) warn(formatted("nothing judges the values of {}: see --reference.", name));
  if (job.ports().outputs.size() > 1)
    warn(formatted("{} has several outputs. Each is checked, and `{}` is saved.", name,
                   job.ports().outputs[0].name));
  if (!profile.assumptions.empty()) warn(profile.remarks(name).front());
  if (profile.is_emulated) warn(name + " is emulated on the CPU.");
  if (const std::string terms = job.oracle().own_terms(); !terms.empty())
    warn(formatted("{} is judged{}.", name, terms.substr(1)));
}

ui::SessionOptions session_options(const Options& options, const Backend& backend) {
  const bool is_picture_of_clip = options.mode == Mode::screenshot && !clip_plans(options).empty();
  return {
      .workbench = {.images = options.images,
                    .layout = options.layout,
                    .pattern = {options.pattern.value_or(Pattern::scene), options.seed},
                    .size =
                        options.sizes.empty() ? std::nullopt : std::optional(options.sizes.front()),
                    .kernels = chosen_kernels(options, backend, resolve(options.choices).formats()),
                    .choices = options.choices,
                    .worker = options.worker,
                    .clip = options.clip,
                    .first_frame = options.frame.value_or(0)},
      .settings = {.view = options.view.value_or(ui::ViewMode::split)},
      .range = options.display_range,
      .explain = options.explain,
      .headless = true,
      .starts_paused = !options.frames && options.mode != Mode::pipeline &&
                       (options.frame || is_picture_of_clip)};
}

KernelInput kernel_input_of(const Job& job) {
  using enum SourceAlpha;
  const Formats formats = job.formats();
  if (job.makes_gray()) return {formats, carried};
  if (formats.input.has_alpha()) return {formats, given_to_kernel};
  if (!job.makes_picture() || formats.output.type == SampleType::i32) return {formats, dropped};
  const bool has_place = job.out_size_rule() == OutSize{} && formats.output_encoding.is_plain() &&
                         !formats.output.has_alpha();
  return {formats, has_place ? carried : blended_first};
}

void require_not_used_by(const Job& job, const std::filesystem::path& output) {
  std::vector<std::filesystem::path> files{job.reference()};
  for (const auto& [name, value] : job.arguments()) files.push_back(value.file);
  require_not_an_input(output, files);
}

NamedImages look_over_images(const Options& options) {
  NamedImages images;
  ProgressBar progress;
  const std::vector<std::filesystem::path> files = still_images(options);
  const KernelInput kernel = files.empty() ? KernelInput{} : kernel_input_of(first_job(options));
  for (const std::filesystem::path& file : files) {
    progress(static_cast<double>(images.loaders.size()) / static_cast<double>(files.size()),
             "reading " + file.filename().string());
    const LoadedImage image = read_image(file, {.layout = options.layout, .as_bytes = true});
    if (!image.notes.empty()) progress.erase();
    for (const std::string& note : image.notes) warn(about_file(file, note));
    if (std::ranges::count(images.sizes, image.pixels.size()) == 0)
      images.sizes.push_back(image.pixels.size());
    images.loaders.emplace_back([file, kernel, layout = options.layout] {
      // A kernel gets of the alpha what -o would give it, so that a saved result can be its golden
      // image.
      const bool heeds_alpha = kernel.alpha == SourceAlpha::given_to_kernel ||
                               kernel.alpha == SourceAlpha::blended_first;
      LoadedImage loaded =
          heeds_alpha ? read_for_kernel(file, {layout}, kernel) : read_image(file, {layout});
      return Source::of(std::make_shared<PackedImage>(std::move(loaded.pixels)), file);
    });
  }
  return images;
}

}  // namespace lumascope::cli
