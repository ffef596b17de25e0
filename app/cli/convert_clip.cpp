#include "cli/clips.hpp"
#include "cli/modes.hpp"
#include "cli/output.hpp"
#include "io/message.hpp"
#include "io/output_file.hpp"
#include "io/replace.hpp"
#include "io/write.hpp"
#include "os/interrupt.hpp"
#include "report/json.hpp"
#include "verify/oracles.hpp"
#include "video/clip_writer.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope::cli {
namespace {

void require_replaceable_clip(const Options& options) {
  const std::filesystem::path& file = options.output;
  if (file == "-") return;
  require_not_an_input(file, options.images);
  naming_file(file, [&] {
    if (options.force || !has_content(file) || is_own_clip(follow_links(file))) return;
    throw InputError(
        "this is no earlier result of Lumascope's, so it is not replaced: give another name, or "
        "add --force");
  });
}

/// Writes each checked frame's result, into a file that it opens for the first.
class ClipSaver {
 public:
  ClipSaver(Backend& backend, Kernel& kernel, const ClipPlan& plan, std::filesystem::path file)
      : backend_(backend), kernel_(kernel), plan_(plan), file_(std::move(file)) {}

  void save(const CheckedFrame& frame) {
    const Job& job = frame.job;
    const Frame& source = *job.source().frame;
    if (!frame.outcome.fault.empty())
      throw KernelError("on frame {}: {}", source.index, frame.outcome.fault);
    if (!shown_ || (shown_->passed() && !frame.outcome.passed())) shown_ = frame.outcome.audit;
    was_unrepeatable_ |= frame.outcome.unrepeatable();
    if (job.border() > 0 && frame.outcome.passed()) {
      // A border that is left alone should be saved as black, and not as what the check put there.
      backend_.passes->fill(frame.workspace.output(), 0);
      backend_.queue->wait();
      kernel_.run(frame.workspace, job);
    }
    const ResultFrame result{frame.workspace.output(), job.out_size(), job.formats(), job.white()};
    if (!writer_)
      writer_.emplace(backend_, file_, Origin{plan_.file, frame.reader.facts()}, result, source);
    writer_->write(result, source);
  }

  /// Of the first frame that failed, or else of the first.
  const std::optional<Audit>& audit() const { return shown_; }
  bool was_unrepeatable() const { return was_unrepeatable_; }
  Sentences finish(bool ends_early) { return writer_ ? writer_->finish(ends_early) : Sentences{}; }

 private:
  Backend& backend_;
  Kernel& kernel_;
  const ClipPlan& plan_;
  std::filesystem::path file_;
  std::optional<Audit> shown_;
  bool was_unrepeatable_ = false;
  std::optional<ClipWriter> writer_;
};

}  // namespace

ExitCode convert_clip(const Options& options) {
  require_replaceable_clip(options);
  const ClipPlan plan = clip_plans(options).front();
  const auto [backend, fallback] = open_chosen_backend(options);
  if (!fallback.empty()) warn(fallback);
  const Choices choices = choices_for_each(options, *backend, options.choices).front();
  OpenedKernel opened = open_kernel(choices, *backend);
  const std::unique_ptr<Kernel> kernel = opened.take();
  const Job job = Oracles(backend->device).judged(resolve(choices, opened.profile.contract));
  if (!job.makes_picture())
    throw InputError("{} makes no picture, so it makes no clip", job.kernel().source);
  warn_of_terms(job, opened.profile);

  ClipSaver saver(*backend, *kernel, plan, options.output);
  ProgressBar progress;
  const ClipReport clip = check_clip(*backend, *kernel, job, plan, std::ref(progress),
                                     [&](const CheckedFrame& frame) { saver.save(frame); });
  progress.erase();
  throw_if_interrupted();
  ConvertedFile file{plan.file,           options.output, clip.job.source().size,
                     clip.job.out_size(), saver.audit(),  clip.notes};
  if (clip.is_finished && clip.verdict() != Check::passed && options.output != "-" &&
      has_content(options.output)) {
    const std::string why = about_file(
        options.output, formatted("kept as it was, since the new result is {}",
                                  clip.tally.failed() > 0 ? "wrong" : "without a verdict"));
    file.error = clip.error.value_or(KernelError("{}", why));
    file.notes.push_back(formatted("{}. {}: {}.", why, job.kernel().source, outcome_of(clip)));
  } else if (clip.is_finished) {
    std::ranges::copy(saver.finish(clip.tally.checked() == plan.count),
                      std::back_inserter(file.notes));
    file.notes.push_back(formatted("{} written. {}: {}.", counted(clip.tally.checked(), "frame"),
                                   job.kernel().source, outcome_of(clip)));
  } else {
    file.error = clip.error;
  }
  if (file.audit && file.is_wrong())
    std::ranges::copy(describe(*file.audit, clip.job), std::back_inserter(file.notes));
  if (saver.was_unrepeatable()) file.notes.emplace_back(kFrameIsUnrepeatable);
  for (const std::string& note : file.notes) warn(note);
  if (clip.error) warn(clip.error->what());
  deliver("", to_json(backend->device, job, ConvertReport{.files = {file}, .clips = {clip}}),
          options.json);
  return exit_code(clip.verdict(), {&clip, 1});
}

}  // namespace lumascope::cli
