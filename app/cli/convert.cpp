#include "verify/convert.hpp"

#include "cli/modes.hpp"
#include "cli/output.hpp"
#include "io/batch.hpp"
#include "io/extension.hpp"
#include "io/replace.hpp"
#include "io/write.hpp"
#include "verify/diagnosis/other_readings.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope::cli {
namespace {

/// Converts with the chosen kernel. A user's is verified, and a wrong result still written.
class Converter {
 public:
  Converter(const Options& options, const Problem& problem) {
    auto [backend, fallback] = open_chosen_backend(options);
    if (!fallback.empty()) warn(fallback);
    backend_ = std::move(backend);
    problem_ = with_reference(problem, options, backend_->device);
    spec_ = chosen_kernels(options, *backend_, problem_.formats).front();
    kernel_ = open_kernel(spec_, problem_.formats, *backend_);
    const KernelProfile profile = kernel_->profile();
    if (!profile.assumptions.empty()) warn(profile.remarks(spec_.source).front());
  }

  bool all_right() const { return all_right_; }

  PackedImage operator()(const Source& source) {
    auto [image, audit] = convert(*backend_, *kernel_, source, problem_);
    if (audit && !audit->passed()) {
      warn(formatted("{} at {}: {}. The result is saved all the same", spec_.source,
                     to_string(source.size), to_string(*audit, problem_.formats)));
      const std::string doubt =
          all_right_ ? doubt_reading(*backend_, *kernel_, problem_, source.size) : "";
      if (!doubt.empty()) warn(doubt);
      all_right_ = false;
    }
    return std::move(image);
  }

 private:
  Problem problem_;
  std::unique_ptr<Backend> backend_;
  KernelSpec spec_;
  std::unique_ptr<Kernel> kernel_;
  bool all_right_ = true;
};

ExitCode convert_pattern(const Options& options) {
  require_result_format(options.output);
  require_same_kind(options.output, extension_of(options.output));
  Converter converter(options, shared_problem(options));
  const Source pattern{options.sizes.empty() ? Size{1024, 1024} : options.sizes.front(),
                       {options.pattern.value_or(Pattern::scene), options.seed}};
  const PackedImage result = converter(pattern);
  if (const std::int64_t clipped = write_result(options.output, result.view())) {
    warn(formatted("{}: {} clipped", options.output.string(),
                   counted_samples(clipped, result.view().format)));
  }
  return exit_code(converter.all_right());
}

}  // namespace

ExitCode run_convert(const Options& options) {
  if (options.images.empty()) return convert_pattern(options);
  const std::vector<Conversion> plan =
      plan_conversions(options.images, options.output, options.format);

  const Problem problem = shared_problem(options);
  // Made on first use, so that a bad file is refused without waiting for CUDA to start.
  std::optional<Converter> converter;
  const auto convert_one = [&](const PackedImage& rgb) {
    return (converter ? *converter
                      : converter.emplace(options, problem))(Source::borrowing(rgb.view()));
  };
  ProgressBar progress;
  std::vector<std::string> failures;
  double done = 0;
  const ReadOptions reading{.layout = options.layout,
                            .as_bytes = problem.formats.input.type == SampleType::u8};
  convert_files(plan, reading, convert_one, [&](const ConversionResult& result) {
    if (!result.notes.empty()) progress.erase();
    for (const std::string& note : result.notes) warn(note);
    if (result.error) failures.push_back(*result.error);
    progress(++done / static_cast<double>(plan.size()),
             result.conversion.input.filename().native());
  });
  progress.erase();

  for (const std::string& failure : failures) warn(failure);
  if (plan.size() > 1) {
    warn(formatted("converted {} of {}", plan.size() - failures.size(),
                   counted(std::ssize(plan), "file")));
  }
  return failures.empty() ? exit_code(!converter || converter->all_right()) : ExitCode::bad_input;
}

}  // namespace lumascope::cli
