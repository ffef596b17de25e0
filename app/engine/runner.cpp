#include "engine/runner.hpp"

#include "engine/display_ranges.hpp"

namespace lumascope {
namespace {

/// How long a window's frame waits for a kernel in another process.
constexpr std::chrono::milliseconds kWindowWait{15};
/// After this long without an answer, a kernel may be hanging.
constexpr double kSuspectSeconds = 1;

void require_fit(const LiveKernel& kernel, Size size) {
  if (const auto refusal = kernel.refusal(size)) throw CapacityError("{}", *refusal);
}

Rect if_inside(Rect area, Size size) {
  const Rect whole{{}, size};
  const Point last{area.origin.x + area.size.width - 1, area.origin.y + area.size.height - 1};
  return whole.contains(area.origin) && whole.contains(last) ? area : Rect{};
}

}  // namespace

Runner::Runner(Devices& devices, bool waits_for_kernel, bool checks_other_sizes)
    : backend_(*devices.backend),
      waits_for_kernel_(waits_for_kernel),
      checks_other_sizes_(checks_other_sizes),
      shown_(devices) {}

void Runner::use_reference(const KernelSpec& spec, const Formats& formats) {
  reference_.emplace(spec, formats, backend_.device, disposer_);
  shown_.expect_comparisons(formats.output);
}

KernelStatus Runner::status() const {
  KernelStatus both = kernel_->status();
  if (!reference_) return both;
  both.building |= reference_->is_building();
  both.reference_error = reference_->error() + reference_fault_;
  both.lacks_reference = !reference_->current() || !reference_fault_.empty();
  if (both.lacks_reference) {
    both.awaits_sweep = false;
    both.sweep = nullptr;
  }
  return both;
}

bool Runner::is_preparing() {
  const KernelStatus now = status();
  return disposer_.is_busy() || now.building || now.awaits_sweep;
}

void Runner::rebuild() {
  if (kernel().is_file()) kernel_->rebuild();
  if (reference_) reference_->rebuild();
}

void Runner::set_kernel(const KernelSpec& spec, const Problem& problem) {
  auto kernel = std::make_unique<LiveKernel>(spec, problem.formats, backend_, disposer_);
  require_fit(*kernel, source_.size);
  kernel_ = std::move(kernel);
  given_problem_ = problem;
  if (reference_) given_problem_.reference = reference_->current();
  problem_ = given_problem_;
  adopted_problem_.reset();
  start_generation(true);
}

void Runner::set_source(Source source) {
  require_fit(*kernel_, source.size);
  shown_.resize(source.size);
  const bool is_resized = source.size != source_.size;
  source_ = std::move(source);
  outdated_ = is_run_superseded_ = true;
  // The fault may have been one of the last source only.
  kernel_->retry();
  reference_fault_.clear();
  if (is_resized) start_generation(true);
}

void Runner::set_weights(const Weights& weights) {
  outdated_ |= std::exchange(problem_.weights, weights) != weights;
  if (!adopted_problem_) given_problem_ = problem_;
}

/// Weights that the user has chosen since hold until the file asks for others than before.
void Runner::adopt_problem() {
  const std::optional<Problem>& own = kernel_->status().profile.own_problem;
  if (std::exchange(adopted_problem_, own) != own) problem_ = own.value_or(given_problem_);
}

void Runner::start_generation(bool is_new_job) {
  outdated_ = is_run_superseded_ = true;
  result_ = std::make_shared<FrameResult>(FrameResult{.generation = result_->generation + 1,
                                                      .job = result_->job + (is_new_job ? 1 : 0),
                                                      .status = status(),
                                                      .source = source_,
                                                      .problem = problem_});
}

bool Runner::poll() {
  const bool is_new_build = kernel_->poll();
  if (is_new_build) adopt_problem();
  const bool is_new_reference = reference_ && reference_->poll();
  if (is_new_reference) {
    problem_.reference = given_problem_.reference = reference_->current();
    reference_fault_.clear();
  }
  if (checks_other_sizes_ && (!reference_ || problem_.reference)) check_in_background();
  // A process that is starting CUDA disturbs the times, which the check does in any case.
  if (!waits_for_kernel_ && (kernel_->is_checking() || !kernel_->status().awaits_sweep))
    kernel_->keep_spare_worker();
  if (is_new_build || is_new_reference)
    start_generation(is_new_reference || problem_.formats != result_->problem.formats);
  if (result_->status == status()) return is_new_build || is_new_reference;
  FrameResult updated = *result_;
  updated.status = status();
  result_ = std::make_shared<FrameResult>(std::move(updated));
  return true;
}

void Runner::check_in_background() {
  // Tracing a large image takes seconds, so it waits until someone looks at pixels that are wrong.
  const std::optional<Audit> audit = result_->audit();
  const bool is_asked =
      !reference_ && audit && audit->verdict.wrong > 0 && result_->probe.area.size.pixels() > 0;
  const bool was_checking = kernel_->is_checking();
  kernel_->check(
      {problem_, is_asked ? std::optional(source_.size) : std::nullopt, waits_for_kernel_});
  is_run_disturbed_ |= was_checking || kernel_->is_checking();
  // A paused kernel may have no time yet but a disturbed one.
  outdated_ |= was_checking && !kernel_->is_checking();
}

bool Runner::is_behind() const {
  if (pictures() == nullptr) return false;
  return kernel_->is_running() || (outdated_ && status().can_run());
}

void Runner::start_run() {
  kernel_->start({source_, problem_, result_->generation,
                  kernel_->works_in_place() ? std::optional(shown_.as_workspace()) : std::nullopt});
  since_start_ = {};
  is_run_disturbed_ = kernel_->is_checking();
  outdated_ = is_run_superseded_ = false;
}

std::optional<FinishedRun> Runner::finish_run() {
  const auto blame_reference = [this](const Error& error) {
    if (!is_run_superseded_) reference_fault_ = error.what();
  };
  try {
    return kernel_->finish(waits_for_kernel_ ? std::chrono::hours(1) : kWindowWait);
  } catch (const ReferenceError& error) {
    blame_reference(error);
  } catch (const ReferenceLimit& error) {
    blame_reference(error);
  }
  return std::nullopt;
}

/// An old PASS must not stand for a kernel that has crashed or may be hanging.
bool Runner::has_lost_result() const {
  return !status().can_run() || (kernel_->is_running() && since_start_.seconds() > kSuspectSeconds);
}

/// A verdict on anything else must not be shown under the present names.
bool Runner::is_present(const Source& source, const Problem& problem) const {
  return source.at_rest() == source_.at_rest() && problem == problem_;
}

void Runner::examine(FrameResult& frame, const DisplayOptions& options) {
  frame.display = options;
  frame.examination = kernel_->examine(
      frame.problem,
      shown_.request_for(frame.source, frame.problem.formats, kernel_->works_in_place(), options));
  if (reference_) shown_.keep_samples(kernel_->checker());
  frame.status = status();
  frame.times.verify = backend_.clock->microseconds(Moment::verify_begin, Moment::verify_end);
}

void Runner::announce_run() {
  // Any other kernel needs the shown images only after its run, which waiting could disturb.
  if (pictures() != nullptr && kernel_->works_in_place()) shown_.begin_turn();
}

void Runner::run_frame(const FrameRequest& request) {
  if (pictures() == nullptr) return;
  // Under a reference the scene stands still, or the reference would run for every frame.
  if (request.advance && source_.is_animated() && !reference_) {
    // It starts over before a float can no longer tell one frame's time from the next.
    source_.pattern.time =
        static_cast<float>(std::fmod(source_.pattern.time + *request.advance, 4096));
  }
  if ((request.advance || outdated_) && !kernel_->is_running() && status().can_run()) start_run();
  const bool awaits_old_run = kernel_->is_running() && is_run_superseded_;
  const std::optional<FinishedRun> run = finish_run();
  if (awaits_old_run) kernel_->retry();

  FrameResult frame = *result_;
  frame.status = status();
  const DisplayOptions display{histogram_range_after(frame), request.marks,
                               request.marks ? error_range_after(frame) : 1,
                               request.shows_reference && reference_};
  if (run && run->order.generation == frame.generation &&
      is_present(run->order.source, run->order.problem)) {
    frame.run_number = ++runs_;
    frame.source = run->order.source;
    frame.problem = run->order.problem;
    frame.times = run->times;
    frame.times.is_disturbed = is_run_disturbed_;
    frame.failed_first_run = run->failed_first_run;
    examine(frame, display);
  } else if (!frame.examination || has_lost_result() || !is_present(frame.source, frame.problem)) {
    frame.examination.reset();
    frame.source = source_;
    frame.problem = problem_;
    shown_.show_source(source_);
  } else if (display != frame.display && !kernel_->is_running()) {
    examine(frame, display);
  }

  const Rect probe = if_inside(request.probe, source_.size);
  if (shown_.has_changed() || probe != frame.probe.area) frame.probe = shown_.read_probe(probe);
  shown_.end_turn();
  result_ = std::make_shared<FrameResult>(std::move(frame));
}

PackedImage Runner::read_result() {
  PackedImage shown = shown_.read_result();
  const PixelFormat format = result_->problem.formats.output;
  // A float holds every value of the other types exactly, so this gives back the very samples.
  return format == shown.view().format ? std::move(shown) : repack(shown.view(), format);
}

}  // namespace lumascope
