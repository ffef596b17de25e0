#include "ui/session.hpp"

namespace lumascope::ui {

Session::Session(Devices& devices, const SessionOptions& options)
    : route(devices.route),
      conventions(options.conventions),
      notices(options.headless),
      workbench(devices, options.workbench, notices, options.headless),
      saver(workbench, notices, conventions.outbox),
      comparison(route.device, notices),
      view{options.settings} {}

bool Session::poll() {
  const bool was_comparing = comparison.is_running();
  saver.poll();
  comparison.poll();
  const bool has_news = workbench.poll();
  history.add(frame());

  const gfx::Tone natural = workbench.is_scene_linear() ? gfx::Tone::srgb : gfx::Tone::plain;
  if (std::exchange(view.natural_tone, natural) != natural) view.tone = natural;
  return notices.poll() || has_news || was_comparing;
}

}  // namespace lumascope::ui
