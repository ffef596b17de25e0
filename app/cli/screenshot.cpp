#include "cli/explain.hpp"
#include "cli/modes.hpp"
#include "cli/output.hpp"
#include "core/units.hpp"
#include "engine/rate_caveat.hpp"
#include "io/write.hpp"
#include "report/json.hpp"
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
  // The debugger is asked in one frame, gets its pixel's values in the next, and answers in a
  // third.
  for (int i = 0; i < ui::Viewer::kFramesToSettle &&
                  (session.debugger.first_choice || session.debugger.is_busy());
       ++i)
    viewer.redraw();
  if (const Explanation* explanation = session.debugger.explanation())
    report.explanation = std::make_shared<Explanation>(*explanation);
  const FrameResult& last = session.frame();
  report.audit = session.history.audit();
  if (report.audit.passed())
    report.audit = session.history.failed_other_parts().value_or(report.audit);
  report.job = last.job;
  report.has_result = last.examination.has_value();
  report.kernel_us = session.history.kernel_microseconds(last);
  report.cache_warm = session.history.is_cache_warm();
  report.diagnosis = session.history.diagnosis(last);
  std::ranges::copy(last.status.notes(), std::back_inserter(report.diagnosis));
  report.sweep = last.status.sweep;
  report.error = last.status.error();
  if (!report.error && report.sweep && report.sweep->error &&
      report.sweep->error->code() == ErrorCode::reference_failed)
    report.error = report.sweep->error;
  if (!report.error) report.error = last.doubt();
  if (const ClipPlayer* clip = session.workbench.clip()) {
    report.clip = clip->report();
    if (!report.error) report.error = clip->error();
  }
  report.profile = last.status.profile;
  report.profile.cost = last.status.cost();
  report.distance = session.distance();
  report.advice = session.advice();
  return report;
}

std::string describe(const FramesReport& report, const Route& route) {
  const Job& job = report.job;
  const std::string& kernel = job.kernel().source;
  const Size size = job.source().size;
  std::string text = to_string(route) + "\n";
  if (!route.why_not_better.empty())
    text += formatted("Not zero-copy: {}.\n", route.why_not_better);
  if (!report.has_result)
    return text + formatted("{}: {}, it has no result\n", kernel, verdict_text(report.verdict()));
  text += formatted("{} at {}, {}: ", kernel, sizes_text(job), counted(report.frames, "frame"));
  if (report.kernel_us) {
    const double rate = gigabytes_per_second(job.bytes_moved(size), *report.kernel_us);
    text += formatted("{}, {} GB/s", duration_text(*report.kernel_us), rate_text(rate));
    if (route.device.peak_gbps > 0)
      text += formatted(", {:.1f}% of peak", 100 * rate / route.device.peak_gbps);
  } else {
    text += report.profile.is_emulated ? "emulated, so it has no time" : "it was not timed";
  }
  // Without its sweep, a right frame is no PASS of the kernel.
  text += formatted("{}\n{}\n", report.cache_warm ? ", cache-warm" : "",
                    report.verdict() == Check::not_run ? "No verdict, though no frame was wrong"
                                                       : to_string(report.audit, job));
  if (report.clip && job.source().frame) {
    text += formatted("Frame {} is on show. The clip: {}\n", job.source().frame->index,
                      outcome_of(*report.clip));
  }
  if (report.sweep) text += formatted("Other sizes: {}\n", summary_of(*report.sweep));
  if (report.kernel_us && may_overstate_rate(job)) text += formatted("{}\n", kRateCaveat);
  if (report.distance)
    text += formatted("Against {}: {}\n", yardstick_of(job), to_string(*report.distance));
  for (const Sentences& sentences :
       {report.diagnosis, report.profile.description(kernel), report.advice}) {
    for (const std::string& sentence : sentences) text += sentence + "\n";
  }
  return text;
}

}  // namespace

RenderedFrames render_frames(const Options& options, const std::optional<KernelSpec>& kernel) {
  const Candidates candidates = find_devices(options.backend);
  const gfx::Instance instance;
  Devices devices(choose_route(candidates, find_adapters(instance), options.transport), false);
  gfx::OffscreenTarget target(options.window.value_or(kOffscreenWindow));
  ui::SessionOptions session = session_options(options, *devices.backend);
  if (kernel) session.workbench.kernels = {*kernel};
  ui::Viewer viewer(devices, target, session, options.with_ui);
  ui::Theme::set_scale(options.scale.value_or(1));
  viewer.prepare();
  const Job& job = viewer.session().workbench.job();
  require_pixel(options, job, {job.source().size});

  const FramesReport report = run_frames(viewer, options.frames.value_or(kDefaultFrames));
  if (!options.output.empty()) write_screenshot(options.output, viewer.screenshot().view());
  return {devices.route, report};
}

ExitCode run_screenshot(const Options& options) {
  const auto [route, report] = render_frames(options);
  SourceFiles files(report.job.kernel());
  files.add(report.audit.guards.hazards);
  if (report.sweep) files.add(*report.sweep);
  if (report.error && report.error->exit_code() == ExitCode::bad_input) throw_error(*report.error);
  if (report.error) warn_of(*report.error, files);
  const std::string explained = report.explanation ? "\n" + to_string(*report.explanation) : "";
  deliver(files.for_editors(describe(report, route)) + explained, to_json(route, report),
          options.json);
  return exit_code(report.verdict());
}

}  // namespace lumascope::cli
