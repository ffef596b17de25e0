#include "ui/run_loop.hpp"

#include <imgui_internal.h>
#include <utility>

#include "os/interrupt.hpp"
#include "ui/dropped_files.hpp"
#include "ui/terminal_log.hpp"
#include "ui/viewer.hpp"

namespace lumascope::ui {
namespace {

/// After a pause or a hitch, an animation goes on from where it was and does not jump.
constexpr double kLongestStepSeconds = 0.1;

/// Has the host feed Dear ImGui for as long as this lives, which the viewer's context must outlast.
class InputConnection {
 public:
  explicit InputConnection(host::Host& host) : host_(host) { host_.connect_input(); }
  InputConnection(const InputConnection&) = delete;
  InputConnection& operator=(const InputConnection&) = delete;
  ~InputConnection() { host_.disconnect_input(); }

 private:
  host::Host& host_;
};

bool is_ui_active() {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  // Held keys repeat, tooltips come after a delay and dialogs fade in, all without an event.
  const bool is_key_held = std::ranges::any_of(context.IO.KeysData, &ImGuiKeyData::Down);
  const bool awaits_tooltip = context.HoverItemDelayId != 0 && context.HoverItemDelayTimer < 1;
  const bool is_fading = context.DimBgRatio > 0 && context.DimBgRatio < 1;
  return !context.InputEventsQueue.empty() || is_key_held || awaits_tooltip || is_fading;
}

/// PASS only when nothing speaks against it and nothing is still to be heard.
const char* verdict_for_title(const Session& session) {
  const KernelStatus& status = session.frame().status;
  if (session.frame().doubt()) return " · NO VERDICT";
  if (status.reference_error) return " · REFERENCE FAILED";
  if (status.build_error) return " · BUILD FAILED";
  if (status.fault) return status.fault->blames_kernel() ? " · FAULT" : "";
  if (status.building) return "";
  if (session.has_wrong_run()) return " · FAIL";
  if (!session.frame().audit() || !status.is_swept()) return "";
  if (session.frame().job.is_unjudged()) return " · UNJUDGED";
  const ClipPlayer* clip = session.workbench.clip();
  return clip == nullptr || clip->is_all_checked() ? " · PASS" : " · PASS so far";
}

/// While nobody watches, the kernel does not run, and so there is no verdict to vouch for.
std::string title_of(const Session& session, bool is_watched) {
  const std::shared_ptr<const Frame>& frame = session.frame().job.source().frame;
  const std::string place =
      frame && session.playback.paused ? formatted(", frame {}", frame->index) : "";
  return formatted("{}{} · {}{} · Lumascope", session.workbench.source_name(), place,
                   session.workbench.kernel().name(), is_watched ? verdict_for_title(session) : "");
}

host::Motion motion_of(const Session& session) {
  // Only a running kernel has any use for more frames than the display can show.
  return {.vsync = session.view.settings.vsync || !session.is_playing(),
          .is_animated = session.is_playing() && session.workbench.is_animated()};
}

void run_until_quit(Viewer& viewer, host::Host& host, const LoopOptions& options) {
  Session& session = viewer.session();
  const Runner& runner = session.workbench.runner();
  TerminalLog log;
  std::string title;
  const auto update_title = [&](bool is_watched) {
    const std::string old = std::exchange(title, title_of(session, is_watched));
    if (title != old) host.set_title(title);
  };
  int frames_owed = Viewer::kFramesToSettle;
  int frames_shown = 0;
  Stopwatch since_frame;
  while (!session.playback.quit_wanted && frames_shown != options.frames) {
    throw_if_interrupted();
    // With nothing to show, sleep: only input, and a look at the watched files, wake the loop.
    const bool is_busy = frames_owed > 0 || session.is_playing() || runner.is_behind();
    const host::Events events = host.poll(!is_busy || !host.is_watched());
    if (events.closed) break;
    if (!events.dropped.empty()) open_dropped(events.dropped, session.workbench, session.notices);
    if (events.needs_frame || is_ui_active()) frames_owed = Viewer::kFramesToSettle;
    const bool has_news = session.poll();
    for (const auto& file : session.saver.take_outgoing()) {
      session.notices.attempt([&] { host.hand_over(file); });
    }

    if (!host.is_watched()) {
      update_title(false);
      frames_owed = Viewer::kFramesToSettle;
    } else if (is_busy || has_news || frames_owed > 0) {
      // A comparison has news all the time, and must have the device to itself for most of it.
      frames_owed = has_news && !session.comparison.is_running() ? Viewer::kFramesToSettle
                                                                 : std::max(0, frames_owed - 1);
      Theme::set_scale(options.scale.value_or(host.scale()));
      host.begin_frame(motion_of(session));
      viewer.frame(std::min(std::exchange(since_frame, {}).seconds(), kLongestStepSeconds));
      update_title(true);
      if (options.frames && !session.workbench.is_preparing() && !runner.is_behind())
        ++frames_shown;
    }
    log.follow(session);
  }
}

}  // namespace

Ending run_loop(Devices& devices, host::Host& host, SessionOptions session_options,
                const LoopOptions& options) {
  session_options.headless = false;
  session_options.conventions = host.conventions();
  Viewer viewer(devices, host.target(), session_options);
  Session& session = viewer.session();
  const InputConnection input(host);
  if (!options.greeting.empty()) session.notices.inform(options.greeting);
  try {
    run_until_quit(viewer, host, options);
  } catch (const Interrupted&) {
    if (interrupting_signal() == 0) throw;
  }
  return {session.view.settings, session.verdict()};
}

}  // namespace lumascope::ui
