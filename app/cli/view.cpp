#include "cli/modes.hpp"
#include "ui/window.hpp"

namespace lumascope::cli {
namespace {

constexpr int kFramesWithoutDisplay = 120;

ExitCode run_window(const Options& options) {
  const ui::Display display;
  ui::WindowOptions window_options{options.scale, options.frames};
  ui::Settings settings;
  try {
    settings = ui::load_settings(ui::settings_file());
  } catch (const InputError& damage) {
    window_options.greeting = damage.what();
  }
  settings.view = options.view.value_or(settings.view);
  if (options.window) settings.maximised = false;
  settings.window = options.window.value_or(settings.window);

  const Candidates candidates = find_devices(options.backend);
  const gfx::Instance instance(ui::Display::extensions());
  ui::Window window(instance, settings);
  Devices devices(
      choose_route(candidates, find_adapters(instance, window.surface()), options.transport), true);
  ui::SessionOptions session = session_options(options, *devices.backend);
  session.settings = settings;
  session.headless = false;

  const ui::Window::Ending ending = window.run(devices, session, window_options);
  try {
    ui::save_settings(ui::settings_file(), ending.settings);
  } catch (const InputError& error) {
    warn(error.what());
  }
  // Someone who closes the window has seen the verdict; a script that set --frames has not.
  return exit_code(!options.frames || !ending.kernel_failed);
}

}  // namespace

ExitCode run_view(const Options& options) {
  std::string why;
  try {
    return run_window(options);
  } catch (const ui::NoDisplay& error) {
    why = error.what();
  }
  Options offscreen = options;
  offscreen.frames = options.frames.value_or(kFramesWithoutDisplay);
  const ExitCode code = run_screenshot(offscreen);
  warn(formatted("{}, so the frames ran offscreen. To see one, add --screenshot OUT.png", why));
  return code;
}

}  // namespace lumascope::cli
