#include "engine/convert.hpp"

#include "cli/modes.hpp"
#include "cli/output.hpp"
#include "io/batch.hpp"
#include "io/write.hpp"

namespace lumascope::cli {
namespace {

/// Converts with the chosen kernel. A user's is verified, and a wrong result still written.
class Converter {
 public:
  explicit Converter(const Options& options) : criteria_(options.criteria) {
    auto [backend, fallback] = open_chosen_backend(options);
    if (!fallback.empty()) warn(fallback);
    backend_ = std::move(backend);
    name_ = chosen_kernels(options, *backend_).front();
    if (is_kernel_file(name_)) user_kernel_ = open_kernel(name_, *backend_, options.worker);
  }

  Backend& backend() { return *backend_; }
  bool all_right() const { return all_right_; }

  GrayImage operator()(const RgbImage& rgb) {
    if (!user_kernel_)
      return convert(*backend_, find_builtin(*backend_, name_), rgb, criteria_.weights);
    Converted converted = convert(*backend_, *user_kernel_, rgb, criteria_);
    if (!converted.audit.passed()) {
      warn(formatted("{} at {}: {}. The result is saved all the same", name_, to_string(rgb.size()),
                     to_string(converted.audit)));
      all_right_ = false;
    }
    return std::move(converted.gray);
  }

 private:
  Criteria criteria_;
  std::unique_ptr<Backend> backend_;
  std::string name_;
  std::unique_ptr<Kernel> user_kernel_;
  bool all_right_ = true;
};

ExitCode convert_pattern(const Options& options) {
  require_gray_format(options.output);
  Converter converter(options);
  Backend& backend = converter.backend();
  RgbImage rgb(options.sizes.empty() ? Size{1024, 1024} : options.sizes.front());
  {
    const Buffer buffer = backend.allocate(rgb.view().pitch * rgb.size().height, Placement::device);
    const auto generated = RgbSpan::dense(buffer.data<float>(), rgb.size());
    backend.generate({options.pattern.value_or(Pattern::scene), options.seed}, generated);
    backend.copy(generated, rgb.span());
    backend.wait();
  }
  if (const std::int64_t clipped = write_gray(options.output, converter(rgb).view())) {
    warn(formatted("{}: {} clipped", options.output.string(), counted(clipped, "pixel")));
  }
  return exit_code(converter.all_right());
}

}  // namespace

ExitCode run_convert(const Options& options) {
  if (options.images.empty()) return convert_pattern(options);
  const std::vector<Conversion> plan =
      plan_conversions(options.images, options.output, options.format);

  // Made on first use, so that a bad file is refused without waiting for CUDA to start.
  std::optional<Converter> converter;
  const auto to_gray = [&](const RgbImage& rgb) {
    return (converter ? *converter : converter.emplace(options))(rgb);
  };
  ProgressBar progress;
  std::vector<std::string> failures;
  double done = 0;
  convert_files(plan, options.layout, to_gray, [&](const ConversionResult& result) {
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
