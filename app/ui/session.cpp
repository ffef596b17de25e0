#include "ui/session.hpp"

#include "verify/cost_report.hpp"

namespace lumascope::ui {

Session::Session(Devices& devices, const SessionOptions& options)
    : route(devices.route),
      conventions(options.conventions),
      notices(options.headless),
      workbench(devices, options.workbench, notices, options.headless),
      saver(workbench, notices, conventions.outbox),
      comparison(route.device, notices),
      debugger(route.device, options.headless, options.explain),
      view{.settings = options.settings, .range = options.range} {
  playback.paused = options.starts_paused;
  // A kernel file starts from its own weights, so that its verdict is the one that --check gives.
  const std::optional<Weights>& weights = view.settings.weights;
  if (!weights || options.workbench.choices.weights || workbench.kernel().is_file()) return;
  workbench.choose_weights(weights);
  notices.inform(formatted("The weights are {}, as you last chose. A right click on them resets.",
                           to_string(*weights)));
}

bool Session::offers(ViewMode mode) const {
  const Job& job = workbench.job();
  if (mode == ViewMode::reference) return has_reference(job) && job.makes_picture();
  if (mode == ViewMode::error) return has_reference(job) || job.makes_picture();
  return mode != ViewMode::wipe || job.makes_picture();
}

std::optional<Range> Session::display_range() const {
  const bool is_automatic = view.range.kind == DisplayRange::Kind::automatic;
  return is_automatic && workbench.is_scene_linear() ? std::nullopt : view.range.of(frame());
}

Look Session::look_of_result() const {
  return Look::of(view,
                  display_range().value_or(Range{0, static_cast<float>(frame().job.white())}));
}

Check Session::verdict() const {
  const KernelStatus& status = frame().status;
  if (frame().doubt()) return Check::not_run;
  if (has_wrong_run()) return Check::failed;
  if (const std::optional<Error>& error = status.error()) return verdict_after(*error);
  if (workbench.clip() != nullptr && workbench.clip()->error()) return Check::not_run;
  return frame().examination && status.is_swept() ? Check::passed : Check::not_run;
}

std::optional<Distance> Session::distance() const {
  const std::optional<double> own = history.kernel_microseconds(frame());
  if (!own || frame().times.yardstick == 0 || has_wrong_run()) return std::nullopt;
  return Distance{*own, frame().times.yardstick, route.device.process_offset_us};
}

Sentences Session::advice() const {
  const std::optional<Distance> from_tuned = distance();
  const std::optional<KernelFacts>& facts = frame().status.profile.facts;
  const CostByLine* cost = frame().status.cost().get();
  if (from_tuned && facts)
    return advise(*facts, *from_tuned, frame().job.source().size.pixels(), cost);
  // The emulator has no time to tell whether a kernel is at the limit.
  const bool has_only_counts = frame().status.profile.is_emulated && cost != nullptr;
  return has_only_counts && !has_wrong_run() ? advise_on_lines(*cost).all() : Sentences{};
}

void Session::play_clip(double seconds) {
  ClipPlayer* clip = workbench.clip();
  if (clip != nullptr && !clip->play(seconds, frame())) playback.paused = true;
}

void Session::record_frame() {
  history.add(frame());
  ClipPlayer* clip = workbench.clip();
  if (clip != nullptr && clip->record(frame())) playback.paused = true;
}

bool Session::poll() {
  const bool was_comparing = comparison.is_running();
  saver.poll();
  const bool has_news = workbench.poll();
  comparison.poll(workbench);
  record_frame();
  const bool has_answer = debugger.poll(workbench.runner());
  workbench.runner().set_debugging(debugger.is_at_work());

  view.natural_tone = workbench.is_scene_linear() ? gfx::Tone::srgb : gfx::Tone::plain;
  return notices.poll() || has_news || has_answer || was_comparing;
}

}  // namespace lumascope::ui
