#include "bench/json.hpp"
#include "cli/modes.hpp"
#include "cli/output.hpp"
#include "io/write.hpp"
#include "ui/viewer.hpp"

namespace lumascope::cli {
namespace {

constexpr int kDefaultFrames = 10;

FramesReport run_frames(ui::Viewer& viewer, int frames) {
  const Runner& runner = viewer.session().runner;
  FramesReport report{.frames = frames};
  ProgressBar progress;
  for (int frame = 0; frame < frames; ++frame) {
    progress(1.0 * frame / frames, "rendering");
    viewer.frame(kOffscreenFrameSeconds);
  }
  report.audit = runner.tally().audit;
  report.kernel = runner.kernel();
  report.size = runner.source().size;
  report.kernel_us = runner.kernel_microseconds();
  report.cache_warm = runner.is_cache_warm();
  report.diagnosis = runner.diagnosis();
  if (const LiveKernel::Status* status = runner.kernel_status()) {
    report.fault = status->build_error + status->fault;
    report.diagnosis.insert(report.diagnosis.end(), status->caveats.begin(), status->caveats.end());
  }
  return report;
}

std::string describe(const FramesReport& report, const Route& route) {
  std::string text = to_string(route) + "\n";
  if (!route.why_not_better.empty())
    text += formatted("Not zero-copy: {}.\n", route.why_not_better);
  if (!report.kernel_us) return text + formatted("{}: FAIL, it has no result\n", report.kernel);
  const double rate = gigabytes_per_second(report.size, *report.kernel_us);
  text += formatted("{} at {}, {}: {:.1f} µs, {} GB/s", report.kernel, to_string(report.size),
                    counted(report.frames, "frame"), *report.kernel_us, rate_text(rate));
  if (route.device.peak_gbps > 0)
    text += formatted(", {:.1f}% of peak", 100 * rate / route.device.peak_gbps);
  text += formatted("{}\n{}\n", report.cache_warm ? ", cache-warm" : "", to_string(report.audit));
  for (const std::string& sentence : report.diagnosis) text += sentence + "\n";
  return text;
}

}  // namespace

ExitCode run_screenshot(const Options& options) {
  const Candidates candidates = find_devices(options.backend);
  const gfx::Instance instance;
  Devices devices(choose_route(candidates, find_adapters(instance, nullptr), options.transport),
                  false);
  gfx::OffscreenTarget target(options.window.value_or(kOffscreenWindow));
  ui::Viewer viewer(devices, target, session_options(options, *devices.backend), options.with_ui);
  ui::Theme::set_scale(options.scale.value_or(1));
  viewer.prepare();

  const FramesReport report = run_frames(viewer, options.frames.value_or(kDefaultFrames));
  if (!report.fault.empty()) warn(report.fault);
  if (!options.output.empty()) write_screenshot(options.output, viewer.screenshot().view());
  deliver(describe(report, devices.route), to_json(devices.route, options.criteria, report),
          options.json);
  return exit_code(report.passed());
}

}  // namespace lumascope::cli
