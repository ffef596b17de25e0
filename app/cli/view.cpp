#include "cli/live.hpp"
#include "cli/modes.hpp"
#include "host/window/window_host.hpp"

namespace lumascope::cli {
namespace {

constexpr int kFramesWithoutDisplay = 120;

ExitCode run_window(const Options& options) {
  const host::Display display;
  const Candidates candidates = find_devices(options.backend);
  const gfx::Instance instance(display.extensions());
  const Route route = choose_route(candidates, display.adapters(instance), options.transport);
  Devices devices(route, display.takes_swapchain_of(route.adapter));

  LiveViewer viewer(options);
  ui::Settings& settings = viewer.settings;
  host::WindowHost window(
      display, instance, devices.gpu,
      {options.window.value_or(settings.window), settings.maximised && !options.window});
  viewer.run(devices, window);
  settings.window = window.placement().size;
  settings.maximised = window.placement().maximised;
  return viewer.finish();
}

}  // namespace

ExitCode run_view(const Options& options) {
  std::string why;
  try {
    return run_window(options);
  } catch (const host::NoDisplay& error) {
    why = error.what();
  }
  Options offscreen = options;
  offscreen.frames = options.frames.value_or(kFramesWithoutDisplay);
  const ExitCode code = run_screenshot(offscreen);
  warn(
      formatted("{}, so the frames ran offscreen. To watch them in a browser, add --serve; "
                "to see one, add --screenshot OUT.png",
                why));
  return code;
}

}  // namespace lumascope::cli
