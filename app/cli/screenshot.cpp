#include "bench/json.hpp"
#include "cli/modes.hpp"
#include "cli/output.hpp"
#include "io/write.hpp"
#include "ui/viewer.hpp"

namespace lumascope::cli {
namespace {

constexpr int kDefaultFrames = 10;

FramesReport run_frames(ui::Viewer& viewer, int frames) {
  FramesReport report{.frames = frames};
  ProgressBar progress;
  for (int frame = 0; frame < frames; ++frame) {
    progress(1.0 * frame / frames, "rendering");
    viewer.frame(kOffscreenFrameSeconds);
  }
  const ui::Session& session = viewer.session();
  const FrameResult& last = session.frame();
  report.audit = session.history.audit();
  report.kernel = session.workbench.kernel().source;
  report.size = last.source.size;
  report.kernel_us = session.history.kernel_microseconds(last);
  report.cache_warm = session.history.is_cache_warm();
  report.diagnosis = session.history.diagnosis(last);
  std::ranges::copy(last.status.notes(), std::back_inserter(report.diagnosis));
  report.sweep = last.status.sweep;
  report.fault = last.status.build_error + last.status.fault;
  report.profile = last.status.profile;
  report.distance = session.distance();
  report.advice = session.advice();
  return report;
}

std::string describe(const FramesReport& report, const Route& route, const Problem& problem) {
  std::string text = to_string(route) + "\n";
  if (!route.why_not_better.empty())
    text += formatted("Not zero-copy: {}.\n", route.why_not_better);
  if (!report.kernel_us) return text + formatted("{}: FAIL, it has no result\n", report.kernel);
  const double rate = gigabytes_per_second(problem.bytes_moved(report.size), *report.kernel_us);
  text += formatted("{} at {}, {}: {:.1f} µs, {} GB/s", report.kernel, to_string(report.size),
                    counted(report.frames, "frame"), *report.kernel_us, rate_text(rate));
  if (route.device.peak_gbps > 0)
    text += formatted(", {:.1f}% of peak", 100 * rate / route.device.peak_gbps);
  text += formatted("{}\n{}\n", report.cache_warm ? ", cache-warm" : "",
                    to_string(report.audit, problem.formats));
  if (report.sweep) text += formatted("Other sizes: {}\n", summary_of(*report.sweep));
  if (report.distance)
    text += formatted("Against {}: {}\n", yardstick_of(problem), to_string(*report.distance));
  for (const Sentences& sentences :
       {report.diagnosis, report.profile.description(report.kernel), report.advice}) {
    for (const std::string& sentence : sentences) text += sentence + "\n";
  }
  return text;
}

}  // namespace

ExitCode run_screenshot(const Options& options) {
  const Candidates candidates = find_devices(options.backend);
  const gfx::Instance instance;
  Devices devices(choose_route(candidates, find_adapters(instance), options.transport), false);
  gfx::OffscreenTarget target(options.window.value_or(kOffscreenWindow));
  ui::Viewer viewer(devices, target, session_options(options, *devices.backend), options.with_ui);
  ui::Theme::set_scale(options.scale.value_or(1));
  viewer.prepare();

  const FramesReport report = run_frames(viewer, options.frames.value_or(kDefaultFrames));
  if (!report.fault.empty()) warn(report.fault);
  if (!options.output.empty()) write_screenshot(options.output, viewer.screenshot().view());
  if (const KernelStatus& status = viewer.session().frame().status; status.lacks_reference)
    throw ReferenceError("{}", status.reference_error);
  if (report.sweep && !report.sweep->reference_error.empty())
    throw ReferenceError("{}", report.sweep->reference_error);
  const Problem& problem = viewer.session().workbench.problem();
  deliver(describe(report, devices.route, problem), to_json(devices.route, problem, report),
          options.json);
  return exit_code(report.passed());
}

}  // namespace lumascope::cli
