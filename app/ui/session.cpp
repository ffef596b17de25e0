#include "ui/session.hpp"

#include "core/interrupt.hpp"
#include "io/write.hpp"

namespace lumascope::ui {
namespace {

/// Far beyond the cache where the path can afford it.
Size default_size(const Route& route) {
  return route.transport == TransportKind::zero_copy ? Size{4096, 4096} : Size{1024, 1024};
}

}  // namespace

Session::Session(Devices& devices, const SessionOptions& options)
    : route(devices.route),
      runner(devices, options.worker, options.headless),
      gallery(options.layout),
      kernels(builtin_names(*devices.backend)),
      pattern(options.pattern),
      pattern_size(options.size.value_or(default_size(route))),
      criteria(options.criteria),
      settings(options.settings),
      headless_(options.headless) {
  runner.set_kernel(options.kernels.empty() ? kernels.front() : options.kernels.front());
  std::ranges::copy_if(options.kernels, std::back_inserter(kernels), is_kernel_file);
  gallery.open(options.images);
  if (options.images.empty()) show_pattern(pattern, pattern_size);
}

void Session::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    const bool device_works = error.code() != ExitCode::no_device ||
                              dynamic_cast<const CapacityError*>(&error) != nullptr;
    const bool has_picture = runner.pictures() != nullptr;
    const bool only_file_is_bad =
        !has_picture && error.code() == ExitCode::bad_input && gallery.files().size() == 1;
    if (headless_ || !device_works || only_file_is_bad) throw;
    notices.complain(error.what());
  } catch (const std::bad_alloc&) {
    if (headless_) throw;
    notices.complain("out of memory: use a smaller image");
  }
}

void Session::show(Source source, std::string name, gfx::Tone suitable) {
  const bool is_replacing = runner.pictures() != nullptr;
  runner.set_source(std::move(source));
  source_name = std::move(name);
  if (std::exchange(natural_tone, suitable) != suitable) tone = suitable;
  if (is_replacing) notices.dismiss_errors();
}

void Session::show(Gallery::Arrival arrival) {
  show(Source::of(std::make_shared<RgbImage>(std::move(arrival.image.pixels)), arrival.file),
       arrival.file.filename(), arrival.image.scene_linear ? gfx::Tone::srgb : gfx::Tone::plain);
  for (const std::string& note : arrival.image.notes) notices.inform(source_name + ": " + note);
}

void Session::show_pattern(PatternSpec spec, Size size) {
  later([=, this] {
    show({size, spec}, std::string(name_of(kPatterns, spec.pattern)), gfx::Tone::plain);
    gallery.select(std::nullopt);
    pattern = spec;
    pattern_size = size;
  });
}

void Session::open(std::vector<std::filesystem::path> paths) {
  for (const auto& path : paths) {
    if (is_kernel_file(path)) choose_kernel(path);
  }
  std::erase_if(paths, is_kernel_file);
  later([this, images = std::move(paths)] { gallery.open(images); });
}

void Session::choose_kernel(std::string name_or_file) {
  later([this, kernel = std::move(name_or_file)] {
    runner.set_kernel(kernel);
    if (std::ranges::count(kernels, kernel) == 0) kernels.push_back(kernel);
  });
}

void Session::reload() {
  gallery.select(gallery.selected());
  later([this] { runner.rebuild_kernel(); });
}

void Session::save(const std::filesystem::path& file, std::function<std::string()> write) {
  attempt([&] {
    if (saving_.pending()) notices.inform(saving_.take());
  });
  attempt([&] {
    require_not_an_input(file, gallery.files());
    saving_ = Task<std::string>([file, job = std::move(write)](const std::stop_token& /*never*/) {
      return formatted("Saved {}{}.", file.string(), job());
    });
  });
}

void Session::save_result(std::filesystem::path file) {
  later([this, path = std::move(file)] {
    if (!runner.audit()) throw InputError("there is no result to save");
    save(path, [path, gray = std::make_shared<GrayImage>(runner.read_result())] {
      const std::int64_t clipped = write_gray(path, gray->view());
      return clipped == 0 ? "" : formatted(", with {} clipped", counted(clipped, "pixel"));
    });
  });
}

void Session::start_comparison() {
  BenchPlan plan{.kernels = kernels,
                 .timings = {comparing.timing},
                 .criteria = criteria,
                 .worker = runner.worker_options()};
  for (const Size size : kBenchSizes) {
    // The larger ones would keep a CPU busy for a minute.
    if (route.device.backend == BackendKind::cuda || size.width <= 4096) {
      plan.sources.push_back({size, {Pattern::noise}});
    }
  }
  comparing.progress = 0;
  comparing.task =
      Task<BenchReport>([this, plan, device = route.device](const std::stop_token& stop) {
        const auto report = [&](double share, std::string_view) {
          comparing.progress = static_cast<float>(share);
        };
        return run_benchmark(*open_backend(device), plan, report, stop);
      });
}

bool Session::poll() {
  bool news = !postponed_.empty() || is_preparing() || comparing.task.pending();
  for (const auto& action : std::exchange(postponed_, {})) attempt(action);
  attempt([&] {
    if (auto arrival = gallery.poll()) show(std::move(*arrival));
  });
  if (saving_.ready()) attempt([&] { notices.inform(saving_.take()); });
  try {
    if (comparing.task.ready()) attempt([&] { comparing.report = comparing.task.take(); });
  } catch (const Interrupted&) {
    notices.inform("The comparison was stopped.");
  }

  if (runner.poll()) news = true;
  return notices.poll() || news;
}

bool Session::is_preparing() const {
  const LiveKernel::Status* status = runner.kernel_status();
  return !postponed_.empty() || gallery.progress() || (status != nullptr && status->building);
}

}  // namespace lumascope::ui
