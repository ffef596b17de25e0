#include "verify/convert.hpp"

#include <map>
#include <utility>

#include "cli/clips.hpp"
#include "cli/modes.hpp"
#include "cli/output.hpp"
#include "io/batch.hpp"
#include "io/extension.hpp"
#include "io/listing.hpp"
#include "io/message.hpp"
#include "io/replace.hpp"
#include "io/write.hpp"
#include "os/interrupt.hpp"
#include "report/json.hpp"
#include "verify/diagnosis/other_readings.hpp"
#include "verify/empty_pass.hpp"
#include "verify/moved_alpha.hpp"
#include "verify/oracles.hpp"
#include "verify/sweep_steps.hpp"
#include "video/clip_writer.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope::cli {
namespace {

/// The sum of the weights, if only their rounding keeps it from 1. Otherwise 1.
double near_unit_gain(const Job& job) {
  const auto [red, green, blue] = job.weights();
  const double sum = red + green + blue;
  return job.makes_gray() && std::abs(sum - 1) <= 0.001 ? sum : 1;
}

/// Converts with the chosen kernel. A user's is verified.
class Converter {
 public:
  explicit Converter(const Options& options) {
    auto [backend, fallback] = open_chosen_backend(options);
    if (!fallback.empty()) warn(fallback);
    backend_ = std::move(backend);
    const Choices choices = choices_for_each(options, *backend_, options.choices).front();
    OpenedKernel opened = open_kernel(choices, *backend_);
    kernel_ = opened.take();
    job_ = Oracles(backend_->device).judged(resolve(choices, opened.profile.contract));
    require_one_input(options, job_);
    warn_of_terms(job_, opened.profile);
    // In 16 bits, weights that sum to 0.9999 would turn white into 65,528.
    if (const double gain = near_unit_gain(job_);
        !choices.kernel.is_file() && job_.output().format.type == SampleType::u16) {
      const auto [red, green, blue] = job_.weights();
      job_ = job_.judged_by(Oracle(WeightedSum{{red / gain, green / gain, blue / gain}}));
    }
  }

  KernelResult of_source(const Source& source, ConvertedFile& file) {
    file.size = source.size;
    return record(convert(*backend_, *kernel_, job_.on(source)), file);
  }

  KernelResult of_image(PackedImage pixels, PixelView alpha, const ReadOptions& reading,
                        ConvertedFile& file) try {
    file.size = pixels.size();
    if (hangs_ >= kMostHangs) throw KernelError("not tried, since {} has hung too often", name());
    Converted result = convert_consuming(*backend_, *kernel_, std::move(pixels), job_);
    if (result.audit && result.audit->guards.input_modified) {
      // The kernel has spoilt the only copy of what it is to be judged by.
      pixels = read_for_kernel(file.input, reading, kernel_input_of(job_)).pixels;
      result = convert(*backend_, *kernel_, job_.on(Source::borrowing(pixels.view())));
      if (result.audit) result.audit->guards.input_modified = true;
    }
    KernelResult recorded = record(std::move(result), file);
    if (alpha.data != nullptr && !job_.makes_gray()) {
      AlphaInResult found = follow_alpha(*backend_, *kernel_, job_, alpha);
      if (!found.note.empty()) file.notes.push_back(about_file(file.input, found.note));
      recorded.moved_alpha = std::move(found.moved);
    }
    return recorded;
  } catch (const Error& error) {
    const bool is_odd = error.code() == ErrorCode::bad_input && job_.on(file.size).refusal();
    if (!error.blames_kernel() && error.code() != ErrorCode::unsuitable_size &&
        error.code() != ErrorCode::in_doubt && !is_odd)
      throw;
    hangs_ += error.code() == ErrorCode::kernel_hung ? 1 : 0;
    throw FailedOnImage(error);
  }

  std::string json_of(const ConvertReport& report) const {
    return to_json(backend_->device, job_, report);
  }

 private:
  const std::string& name() const { return job_.kernel().source; }

  KernelResult record(Converted result, ConvertedFile& file) {
    if (result.audit && result.audit->passed()) {
      const Job job = job_.on(file.size);
      const PassEvidence evidence(job, *result.audit);
      if (const auto why = evidence.why_empty_on_noise_too(*backend_, *kernel_, job))
        throw_error(*why);
    }
    file.out_size = result.image.size();
    file.audit = result.audit;
    const auto note = [&](const std::string& text) {
      file.notes.push_back(file.input.empty() ? text : about_file(file.input, text));
    };
    if (result.audit && !result.audit->passed()) {
      note(formatted("{} at {}: {}", name(), to_string(file.size), to_string(*result.audit, job_)));
      const Hazards& hazards = result.audit->guards.hazards;
      for (const Hazard& hazard : has_failed_ ? Hazards{} : hazards)
        file.notes.push_back(describe(hazard, "at " + to_string(file.size)));
      const std::string doubt = std::exchange(has_failed_, true)
                                    ? ""
                                    : doubt_reading(*backend_, *kernel_, job_, file.size, hazards);
      if (!doubt.empty()) file.notes.push_back(doubt);
    } else if (result.audit && result.audit->guards.input_bounds == Check::not_run) {
      note("Reads outside the input could not be looked for.");
    }
    return {std::move(result.image), file.is_wrong(), job_.white(), near_unit_gain(job_)};
  }

  Job job_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Kernel> kernel_;
  bool has_failed_ = false;
  int hangs_ = 0;
};

/// Bad input goes before a wrong result, and that before a missing verdict.
ExitCode exit_code_of(const std::vector<ConvertedFile>& files) {
  Check verdict = Check::passed;
  for (const ConvertedFile& file : files) {
    if (file.error && file.error->exit_code() == ExitCode::bad_input) return ExitCode::bad_input;
    verdict = both_checks(verdict,
                          file.error ? verdict_after(*file.error) : check_that(!file.is_wrong()));
  }
  return exit_code(verdict);
}

/// A pattern, or one frame of a clip.
ExitCode convert_source(const Options& options, const Source& source,
                        const std::optional<Error>& damage = {}) {
  require_result_format(options.output);
  require_named_as(options.output, options.format);
  if (!options.force) require_own_or_new(options.output, Output::result);
  const Job job = first_job(options);
  require_not_used_by(job, options.output);
  Converter converter(options);
  ConvertedFile file{source.file, options.output};
  const ConversionResult saved = save_result(
      {{}, options.output}, converter.of_source(source, file), {}, job.formats().input.type);
  std::ranges::copy(saved.notes, std::back_inserter(file.notes));
  file.error = saved.error ? saved.error : damage;
  for (const std::string& note : file.notes) warn(note);
  if (file.error) warn(file.error->what());
  deliver("", converter.json_of({.files = {file}}), options.json);
  return exit_code_of({file});
}

/// Lists the files that failed, and counts them all if there are several.
void sum_up(const std::vector<ConvertedFile>& files, std::int64_t planned) {
  std::int64_t wrong = 0;
  for (const ConvertedFile& file : files) {
    if (file.error) warn(file.error->what());
    wrong += !file.error && file.is_wrong() ? 1 : 0;
  }
  if (planned == 1) return;
  warn(formatted("converted {} of {}{}", std::ranges::count_if(files, &ConvertedFile::is_converted),
                 counted(planned, "file"),
                 wrong == 0 ? "" : formatted("; {} saved with a FAIL", grouped(wrong))));
}

}  // namespace

ExitCode run_convert(const Options& options) {
  if (is_clip_output(options.output)) return convert_clip(options);
  if (options.frame) {
    const ChosenFrame frame = chosen_frame(clip_plans(options).front());
    return convert_source(options, frame.source, frame.damage);
  }
  if (options.images.empty()) {
    return convert_source(options,
                          {options.sizes.empty() ? Size{1024, 1024} : options.sizes.front(),
                           {options.pattern.value_or(Pattern::scene), options.seed}});
  }
  const std::vector<Conversion> plan =
      plan_conversions(options.images, options.output, options.format);
  for (const Conversion& conversion : plan) {
    if (!options.force) require_own_or_new(conversion.output, Output::result);
  }
  ConvertReport report{.notes = list_images(options.images).left_out};
  const Job job = first_job(options);
  for (const Conversion& conversion : plan) require_not_used_by(job, conversion.output);
  const ReadOptions reading{.layout = options.layout};
  // Made on first use, so that a bad file is refused without waiting for CUDA to start.
  std::optional<Converter> made;
  const auto converter = [&]() -> Converter& { return made ? *made : made.emplace(options); };

  std::map<std::string, ConvertedFile> under_way;  // By output, until it is written.
  const auto convert_one = [&](PackedImage rgb, PixelView alpha, const Conversion& conversion) {
    ConvertedFile& file = under_way[conversion.output] = {conversion.input};
    return converter().of_image(std::move(rgb), alpha, reading, file);
  };
  ProgressBar progress;
  const auto done = [&](const ConversionResult& result) {
    const auto& [input, output] = result.conversion;
    ConvertedFile& file = report.files.emplace_back(std::move(under_way[output]));
    under_way.erase(output);
    std::tie(file.input, file.output, file.error) = std::tie(input, output, result.error);
    std::ranges::copy(result.notes, std::back_inserter(file.notes));
    if (!file.notes.empty()) progress.erase();
    for (const std::string& note : file.notes) warn(note);
    progress(static_cast<double>(report.files.size()) / static_cast<double>(plan.size()),
             input.filename().native());
  };
  const auto finish = [&] {
    progress.erase();
    sum_up(report.files, std::ssize(plan));
  };
  try {
    convert_files(plan, reading, kernel_input_of(job), convert_one, done);
  } catch (const Interrupted&) {
    finish();
    throw;
  }
  finish();
  if (!options.json.empty()) deliver("", converter().json_of(report), options.json);
  return exit_code_of(report.files);
}

}  // namespace lumascope::cli
