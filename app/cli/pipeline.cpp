#include "bench/shared_images.hpp"
#include "cli/modes.hpp"
#include "io/listing.hpp"
#include "kernel/builtin_kernel.hpp"
#include "os/interrupt.hpp"
#include "ui/viewer.hpp"

namespace lumascope::cli {
namespace {

std::vector<Route> routes_to_time(const Options& options, const gfx::Instance& instance,
                                  BenchReport& report) {
  const Candidates candidates = find_devices(options.backend);
  const std::vector<gfx::Adapter> adapters = find_adapters(instance);
  std::vector<Route> routes = {choose_route(candidates, adapters, options.transport)};
  const Route best = routes.front();
  if (options.transport == TransportKind::automatic && best.transport == TransportKind::zero_copy) {
    routes.push_back({best.device, best.adapter, TransportKind::staged});
  } else if (options.transport == TransportKind::automatic) {
    report.note(formatted("Not zero-copy: {}.", best.why_not_better));
  }
  report.device = best.device;
  report.note(formatted("Frames of {}, drawn by {}.",
                        to_string(options.window.value_or(kOffscreenWindow)), best.adapter.name));
  return routes;
}

/// Adds a race and its row.
void time_frames(const Options& options, Devices& devices,
                 const ui::SessionOptions& session_options, BenchReport& report,
                 const std::function<void(double)>& after_frame) {
  gfx::OffscreenTarget target(options.window.value_or(kOffscreenWindow));
  ui::Viewer viewer(devices, target, session_options, options.with_ui);
  ui::Theme::set_scale(options.scale.value_or(1));
  viewer.prepare();
  const ui::Session& session = viewer.session();
  const KernelSpec& kernel = session.workbench.kernel();
  const Source& shown = session.workbench.source();

  std::vector<double> source, flush, verify, draw;
  Sampler frames{[&] {
    const Stopwatch timing;
    viewer.frame(kOffscreenFrameSeconds);
    const double microseconds = timing.microseconds();
    const FrameResult& frame = session.frame();
    if (const std::optional<Error>& error = frame.status.error()) throw_error(*error);
    source.push_back(frame.times.source);
    flush.push_back(frame.times.flush);
    verify.push_back(frame.times.verify);
    draw.push_back(viewer.renderer().draw_microseconds());
    return microseconds;
  }};
  race({&frames, 1}, {options.rule.noise, 4 * options.rule.seconds}, after_frame);

  const Job& job = session.workbench.job();
  const Audit& audit = session.history.audit();
  BenchRow row{
      .kernel = kernel.name_among(chosen_kernels(options, *devices.backend, job.formats())),
      .race = report.races.size(),
      .audit = audit.passed() ? session.history.failed_other_parts().value_or(audit) : audit,
      .fault = frames.fault.value_or(""),
      .job = job.on(Source{}),
      .profile = session.frame().status.profile};
  if (row.passed()) row.doubt = PassEvidence(job, audit).why_empty(job);
  FrameParts parts{std::string(name_of(kTransportKinds, devices.route.transport))};
  if (row.fault.empty()) {
    const Summary whole = summarise(frames.times);
    parts.source = summarise(source).median;
    parts.flush = summarise(flush).median;
    parts.kernel = session.history.kernel_microseconds(session.frame()).value_or(0);
    parts.verify = summarise(verify).median;
    parts.draw = summarise(draw).median;
    parts.handover = std::max(
        0.0, whole.median - parts.source - parts.flush - parts.kernel - parts.verify - parts.draw);
    row.time = whole;
  }
  if (devices.route.transport == TransportKind::zero_copy && !kernel.is_file() &&
      job.formats().are_shown_formats()) {
    parts.images_over_dense =
        time_images_over_dense(devices, kernel.source, shown.size, options.rule);
  }
  row.frame = parts;
  report.races.push_back({shown.size, Timing::sustained, session.history.is_cache_warm(),
                          devices.backend->clock->is_throttled(), shown.file});
  report.rows.push_back(row);
}

/// One for each kernel on each image or size.
std::vector<ui::SessionOptions> sessions_to_time(const Options& options, const Backend& backend,
                                                 const Choices& for_builtins) {
  ui::SessionOptions common = session_options(options, backend);
  common.workbench.checks_other_sizes = false;
  std::vector<Size> sizes = options.sizes;
  if (sizes.empty() && options.images.empty()) {
    const bool on_gpu = backend.device.backend == BackendKind::cuda;
    sizes =
        on_gpu ? std::vector<Size>{{3840, 2160}, {8192, 8192}} : std::vector<Size>{{1920, 1080}};
  }
  std::vector<ui::SessionOptions> sessions;
  for (const Choices& choices : choices_for_each(options, backend, for_builtins)) {
    common.workbench.choices = choices;
    common.workbench.kernels = {choices.kernel};
    for (const auto& image : list_images(options.images).images) {
      sessions.emplace_back(common).workbench.images = {image};
    }
    for (const Size size : sizes) {
      sessions.emplace_back(common).workbench.size = size;
    }
  }
  return sessions;
}

BenchReport time_pipeline(const Options& options, const Progress& progress) {
  const Choices shared = choices_beside_files(options, true);
  BenchReport report{.job = first_job(options, true), .rule = options.rule};
  const gfx::Instance instance;
  const std::vector<Route> routes = routes_to_time(options, instance, report);
  double done = 0;
  for (const Route& route : routes) {
    Devices devices(route, false);
    const std::vector<ui::SessionOptions> sessions =
        sessions_to_time(options, *devices.backend, shared);
    const auto total = static_cast<double>(routes.size() * sessions.size());
    for (const ui::SessionOptions& session : sessions) {
      const std::string_view transport = name_of(kTransportKinds, route.transport);
      try {
        time_frames(options, devices, session, report,
                    [&](double share) { progress((done + share) / total, transport); });
      } catch (const DeviceError& error) {
        const bool is_full = error.code() == ErrorCode::no_room;
        if (!is_full && error.code() != ErrorCode::unsuitable_size) throw;
        const ui::WorkbenchOptions& source = session.workbench;
        report.leave_out({source.size.value_or(Size{}),
                          source.images.empty() ? "" : source.images.front().string(),
                          is_full ? SkippedSize::Cause::memory : SkippedSize::Cause::kernel_limit,
                          formatted("for {}, {}", transport, error.what()),
                          !options.sizes.empty() || !options.images.empty()});
      } catch (const Interrupted&) {
        throw InterruptedWith(std::move(report));
      }
      ++done;
    }
  }
  return report;
}

}  // namespace

ExitCode run_pipeline(const Options& options) {
  return report_benchmark(options, time_pipeline);
}

}  // namespace lumascope::cli
