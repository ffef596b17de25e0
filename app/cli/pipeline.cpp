#include "bench/shared_images.hpp"
#include "cli/modes.hpp"
#include "ui/viewer.hpp"

namespace lumascope::cli {
namespace {

std::vector<Route> routes_to_time(const Options& options, const gfx::Instance& instance,
                                  BenchReport& report) {
  const Candidates candidates = find_devices(options.backend);
  const std::vector<gfx::Adapter> adapters = find_adapters(instance, nullptr);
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

/// Adds a heat and its row.
void time_frames(const Options& options, Devices& devices, const ui::SessionOptions& session,
                 BenchReport& report, const std::function<void(double)>& after_frame) {
  gfx::OffscreenTarget target(options.window.value_or(kOffscreenWindow));
  ui::Viewer viewer(devices, target, session, options.with_ui);
  ui::Theme::set_scale(options.scale.value_or(1));
  viewer.prepare();
  const Runner& runner = viewer.session().runner;

  BenchRow row{.kernel = short_name(runner.kernel(), options.kernels), .heat = report.heats.size()};
  std::vector<double> source, verify, draw;
  Contender frames{[&] {
    const Stopwatch frame;
    viewer.frame(kOffscreenFrameSeconds);
    const double microseconds = frame.microseconds();
    if (!runner.audit())
      throw KernelError("{}{}", runner.kernel_status()->build_error, runner.kernel_status()->fault);
    source.push_back(runner.report().source_us);
    verify.push_back(runner.report().verify_us);
    draw.push_back(viewer.renderer().draw_microseconds());
    return microseconds;
  }};
  race({&frames, 1}, {options.rule.noise, 4 * options.rule.seconds}, after_frame);

  FrameParts parts{std::string(name_of(kTransportKinds, devices.route.transport))};
  row.audit = runner.tally().audit;
  row.fault = frames.fault.value_or("");
  if (row.fault.empty()) {
    const Summary whole = summarise(frames.times);
    parts.source = summarise(source).median;
    parts.kernel = runner.kernel_microseconds().value_or(0);
    parts.verify = summarise(verify).median;
    parts.draw = summarise(draw).median;
    parts.handover =
        std::max(0.0, whole.median - parts.source - parts.kernel - parts.verify - parts.draw);
    row.time = whole;
  }
  if (devices.route.transport == TransportKind::zero_copy && !is_kernel_file(runner.kernel())) {
    parts.images_over_dense =
        time_images_over_dense(devices, runner.kernel(), runner.source().size, options.rule);
  }
  row.frame = parts;
  report.heats.push_back({runner.source().size, Timing::sustained, runner.is_cache_warm(),
                          devices.backend->is_throttled(), runner.source().file});
  report.rows.push_back(row);
}

/// One for each kernel on each image or size.
std::vector<ui::SessionOptions> sessions_to_time(const Options& options, const Backend& backend) {
  const ui::SessionOptions common = session_options(options, backend);
  std::vector<Size> sizes = options.sizes;
  if (sizes.empty() && options.images.empty()) {
    const bool on_gpu = backend.device().backend == BackendKind::cuda;
    sizes =
        on_gpu ? std::vector<Size>{{3840, 2160}, {8192, 8192}} : std::vector<Size>{{1920, 1080}};
  }
  std::vector<ui::SessionOptions> sessions;
  for (const std::string& kernel : common.kernels) {
    for (const auto& image : expand_folders(options.images)) {
      sessions.emplace_back(common).images = {image};
      sessions.back().kernels = {kernel};
    }
    for (const Size size : sizes) {
      sessions.emplace_back(common).size = size;
      sessions.back().kernels = {kernel};
    }
  }
  return sessions;
}

}  // namespace

ExitCode run_pipeline(const Options& options) {
  return report_benchmark(options, [&](const Progress& progress) {
    BenchReport report{.criteria = options.criteria, .rule = options.rule};
    const gfx::Instance instance;
    const std::vector<Route> routes = routes_to_time(options, instance, report);
    double done = 0;
    for (const Route& route : routes) {
      Devices devices(route, false);
      const std::vector<ui::SessionOptions> sessions = sessions_to_time(options, *devices.backend);
      const auto total = static_cast<double>(routes.size() * sessions.size());
      for (const ui::SessionOptions& session : sessions) {
        const std::string_view transport = name_of(kTransportKinds, route.transport);
        try {
          time_frames(options, devices, session, report,
                      [&](double share) { progress((done + share) / total, transport); });
        } catch (const CapacityError& error) {
          report.note(formatted("Left out for {}: {}.", transport, error.what()));
        }
        ++done;
      }
    }
    return report;
  });
}

}  // namespace lumascope::cli
