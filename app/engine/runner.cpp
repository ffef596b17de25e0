#include "engine/runner.hpp"

#include "core/bandwidth.hpp"
#include "core/diagnosis.hpp"
#include "core/statistics.hpp"

namespace lumascope {

Runner::Runner(Devices& devices, WorkerOptions options, bool patient)
    : backend_(*devices.backend),
      options_(std::move(options)),
      patient_(patient),
      engine_(backend_, devices.gpu, devices.route.transport) {}

void Runner::forget_results() {
  outdated_ = true;
  has_result_ = has_audit_ = false;
  damage_ = {};
  tally_ = {};
  kernel_times.clear();
}

void Runner::set_source(Source source) {
  const auto refusal = builtin_ == nullptr
                           ? std::nullopt
                           : builtin_refusal(*builtin_, Layout{source.size, 1, true}.rgb_bytes());
  if (refusal) throw CapacityError("{}", *refusal);
  engine_.resize(source.size);
  if (source.size != source_.size) forget_results();
  source_ = std::move(source);
  outdated_ = true;
  // The fault may have been one of the last source only.
  if (live_) live_->retry();
}

void Runner::set_kernel(const std::string& name_or_file) {
  if (is_kernel_file(name_or_file)) {
    live_ = std::make_unique<LiveKernel>(name_or_file, options_, backend_.device());
    builtin_ = nullptr;
  } else {
    const Builtin& builtin = find_builtin(backend_, name_or_file);
    if (const auto refusal = builtin_refusal(builtin, Layout{source_.size, 1, true}.rgb_bytes())) {
      throw CapacityError("{}", *refusal);
    }
    builtin_ = &builtin;
    live_.reset();
  }
  kernel_ = name_or_file;
  forget_results();
}

void Runner::rebuild_kernel() {
  if (live_) live_->rebuild();
}

bool Runner::poll() {
  if (!live_) return false;
  const LiveKernel::Status before = live_->status();
  if (live_->poll()) forget_results();
  return live_->status() != before;
}

bool Runner::is_behind() const {
  if (pictures() == nullptr) return false;
  return live_ ? live_->is_running() || (outdated_ && live_->status().can_run()) : outdated_;
}

void Runner::begin_frame(std::optional<double> advance, Scrutiny scrutiny, Rect probe) {
  if (pictures() == nullptr) return;
  const bool reweighted = weights_ != scrutiny.criteria.weights;
  weights_ = scrutiny.criteria.weights;
  if (reweighted) diagnosed_ = nullptr;
  if (advance && source_.is_animated()) {
    // It starts over before a float can no longer tell one frame's time from the next.
    source_.pattern.time = static_cast<float>(std::fmod(source_.pattern.time + *advance, 4096));
  }
  if (has_audit_ && report().inspection) {
    const ValueSummary& values = report().inspection->values;
    scrutiny.histogram_range = {std::min(0.0F, values.min), std::max(1.0F, values.max)};
  }
  const Rect whole{{}, source_.size};
  const bool probe_fits =
      whole.contains(probe.origin) && whole.contains({probe.origin.x + probe.size.width - 1,
                                                      probe.origin.y + probe.size.height - 1});

  FrameJob job{source_, {}, scrutiny, probe_fits ? probe : Rect{}};
  if (live_) {
    run_live(job, advance || outdated_);
  } else if (advance || outdated_ || reweighted) {
    run_builtin(job);
  }
  shown_ = job.source;
  has_marks_ = scrutiny.marks.has_value();
  engine_.begin(job);
}

void Runner::run_builtin(FrameJob& job) {
  job.convert = [this](RgbView rgb, GraySpan gray) { builtin_->launch(rgb, gray, weights_); };
  outdated_ = false;
  has_result_ = true;
}

void Runner::run_live(FrameJob& job, bool wanted) {
  if (wanted && !live_->is_running() && live_->status().can_run()) {
    live_->start(source_);
    running_ = {};
    outdated_ = false;
  }
  delivered_ = live_->finish(patient_ ? std::chrono::hours(1) : std::chrono::milliseconds(15));
  if (delivered_ && delivered_->source.size != source_.size) delivered_.reset();

  if (delivered_) {
    job.source = delivered_->source;
    job.convert = [this, from = delivered_->gray](RgbView, GraySpan to) {
      backend_.copy(from, to);
    };
    has_result_ = true;
  } else if (!live_->status().can_run() || (live_->is_running() && running_.seconds() > 1)) {
    // An old PASS must not stand for a kernel that has crashed or may be hanging.
    has_result_ = has_audit_ = false;
  } else if (has_result_) {
    job.source = shown_;
  }
}

void Runner::end_frame() {
  if (pictures() == nullptr) return;
  const FrameReport& done = engine_.finish();
  has_audit_ = has_result_;
  if (done.converted) {
    kernel_times.push_back(delivered_ ? delivered_->microseconds : done.kernel_us);
    if (kernel_times.size() > kHistoryFrames) kernel_times.pop_front();
    damage_ = delivered_ ? delivered_->damage : Damage{};
  }
  delivered_.reset();
  add_to_tally(done);

  if (const auto sample = live_ ? live_->value_sample() : nullptr;
      sample != diagnosed_ || !sample) {
    diagnosed_ = sample;
    value_findings_.clear();
    if (sample)
      value_findings_ = diagnose_values(sample->rgb.view(), sample->gray.view(), weights_);
  }
}

void Runner::add_to_tally(const FrameReport& frame) {
  std::pair subject{shown_, frame.scrutiny.criteria};
  subject.first.pattern.time = 0;
  if (std::exchange(tallied_, subject) != subject) tally_ = {};
  const std::optional<Audit> found = audit();
  if (!found || (!frame.converted && tally_.frames > 0)) return;
  if (tally_.failed == 0) tally_.audit = *found;
  ++tally_.frames;
  tally_.failed += found->passed() ? 0 : 1;
}

std::optional<Audit> Runner::audit() const {
  const std::optional<Inspection>& inspection = report().inspection;
  if (!has_audit_ || !inspection) return std::nullopt;
  return Audit{inspection->verdict, damage_};
}

bool Runner::has_failed() const {
  const LiveKernel::Status* status = kernel_status();
  return tally_.failed > 0 || (status != nullptr && !(status->build_error + status->fault).empty());
}

std::vector<std::string> Runner::diagnosis() const {
  if (!live_ || !audit()) return {};
  return diagnose(tally_.audit, source_.size, value_findings_);
}

std::optional<double> Runner::kernel_microseconds() const {
  if (!audit() || kernel_times.empty()) return std::nullopt;
  return summarise({kernel_times.begin(), kernel_times.end()}).median;
}

bool Runner::is_cache_warm() const {
  // A user's kernel is timed cold, in its own process.
  return !live_ && backend_.device().is_cache_warm(source_.size.pixels() * kBytesPerPixel);
}

}  // namespace lumascope
