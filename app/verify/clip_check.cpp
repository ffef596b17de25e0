#include "verify/clip_check.hpp"

#include "backend/open.hpp"
#include "io/message.hpp"
#include "os/interrupt.hpp"
#include "verify/convert.hpp"
#include "verify/diagnosis/against_reference.hpp"
#include "verify/empty_pass.hpp"
#include "verify/input_bounds.hpp"
#include "verify/parts.hpp"
#include "verify/sweep.hpp"
#include "verify/sweep_steps.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope {
namespace {

/// Each costs the kernel its process, and a hang a whole timeout too.
constexpr int kMostFaultsOnClip = 10;
/// So that a report takes no more memory for a long clip.
constexpr std::int64_t kMostListedFrames = 100;

/// Runs one kernel on frame after frame. A fault ends only its frame.
class FrameChecker {
 public:
  FrameChecker(Backend& backend, Kernel& kernel, Sentences& notes)
      : backend_(backend), kernel_(kernel), notes_(notes) {}

  const Workspace& workspace() const { return checker_->workspace(); }
  bool endangers_gpu() const { return endangers_gpu_; }
  bool has_given_up() const {
    return hangs_ >= kMostHangs || faults_ >= kMostFaultsOnClip || endangers_gpu_;
  }

  SweepCase check(const Job& job) {
    const Source& source = job.source();
    SweepCase outcome{.size = source.size,
                      .out_size = job.output().size,
                      .image = source.file,
                      .frame = source.frame->index};
    try {
      if (!checker_ || workspace().layout() != layout_of(job)) start_size(job, outcome.audit);
      checker_->run(backend_, kernel_, job);
      outcome.audit.merge(checker_->examine(backend_).audit());
      if (outcome.passed() && checker_->do_launches_differ(backend_) &&
          !kernel_.profile().has_float_atomics)
        outcome.repeats = Check::failed;
      if (outcome.passed()) outcome.audit.merge(audit_other_parts(backend_, kernel_, job));
    } catch (const KernelError& error) {
      hangs_ += error.code() == ErrorCode::kernel_hung ? 1 : 0;
      ++faults_;
      outcome.fault = error.what();
      outcome.audit.guards.add(take_hazards(kernel_));
    }
    return outcome;
  }

 private:
  /// Makes room, and does the checks that are too slow for every frame.
  void start_size(const Job& job, Audit& audit) {
    require_suitable(kernel_, job);
    // The old workspace goes first, since the device may not have room for both.
    checker_.reset();
    release_workspace(kernel_);
    checker_ = std::make_unique<RunChecker>(
        Workspace(*backend_.allocator, layout_of(job), kernel_.placement()));
    if (!kernel_.has_own_process()) return;
    look_in_emulator_first(job, audit);
    checker_->run(backend_, kernel_, job);
    audit.merge(checker_->examine(backend_).audit());
    // On a GPU, a write near the input would fault too and pass for a read.
    if (!audit.guards.input_modified && !audit.guards.finished_late)
      audit.guards.merge_closer_look(check_accesses(backend_, kernel_, workspace(), job));
  }

  void look_in_emulator_first(const Job& job, Audit& audit) {
    UserKernel& file = *UserKernel::of(kernel_);
    if (!job.kernel().options.emulates_first || !file.is_cuda() || file.is_emulated()) return;
    job.write_input(backend_, workspace().input());
    backend_.queue->wait();
    try {
      audit.guards = find_hazards(file, workspace(), job);
    } catch (const Error& error) {
      audit.guards.add(file.take_hazards());
      const std::string_view why = error.what();
      notes_.push_back(formatted("Races and bad accesses were not looked for: {}.",
                                 why.substr(0, why.find('\n'))));
    }
    endangers_gpu_ = std::ranges::any_of(audit.guards.hazards, &Hazard::may_fault_or_hang);
    if (endangers_gpu_)
      throw KernelError("not launched, since it could fault or hang the GPU: see --backend cpu");
  }

  Backend& backend_;
  Kernel& kernel_;
  Sentences& notes_;
  std::unique_ptr<RunChecker> checker_;
  int hangs_ = 0;
  int faults_ = 0;
  bool endangers_gpu_ = false;
};

void tell_progress(const ClipPlan& plan, const ClipReader& reader, std::int64_t frame,
                   const Progress& progress) {
  const std::optional<std::int64_t> frames = reader.facts().frames;
  const std::int64_t total =
      std::min(plan.count.value_or(INT64_MAX), frames ? *frames - plan.first : INT64_MAX);
  progress(static_cast<double>(frame - plan.first) / static_cast<double>(std::max(total, 1L)),
           formatted("frame {}", grouped(frame)));
}

void explain_frame(Backend& backend, Kernel& kernel, const Job& job, const SweepCase& failure,
                   Sentences& diagnosis) try {
  if (failure.unrepeatable()) diagnosis.emplace_back(kFrameIsUnrepeatable);
  if (!failure.fault.empty()) diagnosis.push_back(failure.fault);
  const Audit audit = failure.fault.empty()
                          ? failure.audit
                          : Audit{.guards = {.hazards = failure.audit.guards.hazards}};
  std::ranges::copy(describe(audit, job), std::back_inserter(diagnosis));
  if (job.makes_gray() || !failure.is_evidence() || audit.verdict.passed() || !audit.part.empty())
    return;
  CaseRunner runner(backend, kernel, 1, {});
  const auto [wrong, unwritten] = diagnose_on_source(runner, job);
  diagnosis.insert(diagnosis.end(), {wrong, unwritten});
  std::erase(diagnosis, "");
} catch (const CapacityError& error) {
  diagnosis.push_back(formatted("The search for the cause ended early: {}.", error.what()));
}

void add_clip(Backend& backend, Kernel& kernel, const ClipPlan& plan, const Progress& progress,
              SweepReport& report) {
  std::vector<SweepCase> cases;
  Size last_size;
  std::int64_t failures = 0;
  const auto list = [&](const CheckedFrame& frame) {
    const SweepCase& outcome = frame.outcome;
    const bool is_new_size = std::exchange(last_size, outcome.size) != outcome.size;
    if (outcome.passed() ? is_new_size : ++failures <= kMostListedFrames) cases.push_back(outcome);
  };
  const ClipReport& clip =
      report.clips.emplace_back(check_clip(backend, kernel, report.job, plan, progress, list));
  std::ranges::copy(cases, std::back_inserter(report.cases));
  std::ranges::copy(clip.notes, std::back_inserter(report.notes));
  report.was_interrupted |= interrupting_signal() != 0;
  const auto failure = std::ranges::find(cases, false, &SweepCase::passed);
  if (failure == cases.end() || report.was_interrupted) return;
  report.diagnosis.push_back(about_file(
      name_of_clip(plan.file), formatted("it fails on {}. On frame {}:", clip.tally.failures_text(),
                                         failure->frame.value_or(0))));
  explain_frame(backend, kernel, clip.job, *failure, report.diagnosis);
}

}  // namespace

std::shared_ptr<const Frame> first_frame_of(ClipReader& reader, std::int64_t index) {
  if (std::shared_ptr<const Frame> frame = reader.next()) return frame;
  const std::int64_t frames = reader.facts().frames.value_or(0);
  throw InputError(
      "{}", about_file(name_of_clip(reader.path()),
                       index == 0 || frames == 0
                           ? "it holds no frames"
                           : formatted("there is no frame {}: its last is {}", index, frames - 1)));
}

std::optional<std::string> colour_mismatch(const Job& job) {
  const Formats formats = job.formats();
  const FrameLayout& layout = job.source().frame->on_host.layout;
  if (!formats.input_encoding.is_yuv() || layout.model != FrameLayout::Model::yuv ||
      layout.colour == YuvColour::of(formats.input_encoding))
    return std::nullopt;
  std::string clips = "another matrix";
  for (const auto& matrix : kYuvMatrices) {
    const Encoding own{formats.input_encoding.packing, matrix.value, layout.colour.is_full_range};
    if (YuvColour::of(own) == layout.colour) clips = to_string(formats.input, own);
  }
  return formatted("The kernel gets its samples as they are, in {}, though its --pixels is {}.",
                   clips, to_string(formats.input, formats.input_encoding));
}

ClipReport check_clip(Backend& backend, Kernel& kernel, const Job& job, const ClipPlan& plan,
                      const Progress& progress,
                      const std::function<void(const CheckedFrame&)>& each) {
  ClipReader reader(plan.file, plan.options, backend.device, plan.first);
  std::shared_ptr<const Frame> frame = first_frame_of(reader, plan.first);
  ClipReport report{plan.file, job.kernel().name(), job.on(Source::of(frame, plan.file))};
  FrameChecker checker(backend, kernel, report.notes);
  PassEvidence evidence;
  Stopwatch since_first;
  try {
    for (; frame; frame = reader.next()) {
      tell_progress(plan, reader, frame->index, progress);
      const Job own = job.on(Source::of(frame, plan.file));
      const SweepCase outcome = checker.check(own);
      if (!outcome.passed() && report.tally.failed() == 0) report.job = own;
      report.tally.add(frame->index, outcome.passed());
      evidence.add(own, outcome.audit);
      if (each) each({own, outcome, checker.workspace(), reader});
      if (report.tally.checked() == 1) since_first = {};
      report.seconds = since_first.seconds();
      if (checker.has_given_up() || report.tally.checked() == plan.count) break;
    }
    report.is_finished = !frame || report.tally.checked() == plan.count;
    report.is_whole = !frame && plan.first == 0;
    report.error = reader.damage();
    if (!report.error && report.tally.failed() == 0)
      report.error = evidence.why_empty_on_noise_too(backend, kernel, report.job);
  } catch (const DamagedClip& damage) {
    report.is_finished = true;
    report.error = damage;
  } catch (const Error& error) {
    report.error = error;
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch)
    // The frames so far are worth reporting, above all a camera's. The caller sees the signal too.
  }
  release_workspace(kernel);
  report.endangers_gpu = checker.endangers_gpu();
  report.facts = reader.facts();
  Sentences about_clip = report.facts.notes;
  if (const auto mismatch = colour_mismatch(report.job)) about_clip.push_back(*mismatch);
  for (const std::string& note : about_clip)
    report.notes.push_back(about_file(name_of_clip(plan.file), note));
  return report;
}

void add_clips(Backend& backend, Kernel& kernel, std::span<const ClipPlan> plans,
               const Progress& progress, SweepReport& report) {
  const bool is_only_clips = report.cases.empty() && !plans.empty();
  bool is_kept_off_gpu = report.profile.is_emulated && backend.device.backend == BackendKind::cuda;
  for (const ClipPlan& plan : plans) {
    if (report.was_interrupted) break;
    if (is_kept_off_gpu) {
      UserKernel& twin = UserKernel::of(kernel)->twin();
      add_clip(*open_backend(cpu_device()), twin, plan, progress, report);
      twin.end_process();
    } else {
      add_clip(backend, kernel, plan, progress, report);
      is_kept_off_gpu = report.clips.back().endangers_gpu;
    }
  }
  if (is_only_clips) report.profile = kernel.profile();
  report.profile.is_emulated |= is_kept_off_gpu;
  if (!is_only_clips) return;
  if (report.verdict() == Check::passed) {
    SweepPlan plan = SweepPlan::of(report.job);
    plan.images = {[first = report.clips.front().job.source()] { return first; }};
    try_variations(backend, kernel, plan, progress, report);
  }
  std::ranges::copy(report.profile.caveats, std::back_inserter(report.notes));
  if (!kernel.has_own_process()) return;
  report.notes.emplace_back(
      "Only these frames were tried, and only the first of each size for stray reads and races. "
      "Without a clip, --check tries awkward sizes and values.");
}

}  // namespace lumascope
