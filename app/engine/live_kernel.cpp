#include "engine/live_kernel.hpp"

#include "backend/open.hpp"
#include "core/interrupt.hpp"

namespace lumascope {

LiveKernel::LiveKernel(std::filesystem::path file, WorkerOptions options, DeviceInfo device)
    : file_(std::move(file)), options_(std::move(options)), device_(std::move(device)) {
  require_runnable(file_, device_);
  watch_.watch({file_});
  rebuild();
}

void LiveKernel::rebuild() {
  status_.building = true;
  build_ = Task<std::unique_ptr<Build>>([this](const std::stop_token& cancel) {
    auto build = std::make_unique<Build>();
    const std::stop_callback forward(cancel, [&] { build->stop.request_stop(); });
    try {
      build->kernel =
          std::make_unique<UserKernel>(file_, options_, device_, build->stop.get_token());
      build->kernel->load();
      build->backend = open_backend(device_);
    } catch (const std::exception& error) {
      build->error = error.what();
    }
    return build;
  });
}

bool LiveKernel::poll() {
  if (watch_.saved()) rebuild();
  if (!build_.ready()) return false;
  std::unique_ptr<Build> build = build_.take();
  throw_if_interrupted();
  if (build->kernel) {
    std::vector<std::filesystem::path> files = build->kernel->sources();
    // A header that was missing may be about to appear in the folder.
    if (!build->error.empty()) files.push_back(absolute(file_).parent_path());
    watch_.watch(files);
  }
  status_.building = false;
  status_.build_error = build->error;
  if (!build->error.empty()) return false;

  // Ending a process that holds a GPU takes long enough to stall the window.
  retiring_ = Task<void>([run = std::move(run_), old = std::exchange(current_, std::move(build))](
                             const std::stop_token& /*never*/) mutable {
    run = {};
    if (old) old->backend->use_on_this_thread();
    old.reset();
  });
  sample_ = nullptr;
  status_ = {.has_build = true};
  return true;
}

void LiveKernel::start(const Source& source) {
  if (is_running() || !status_.can_run()) return;
  run_ = Task<Run>([build = current_.get(), source](const std::stop_token& cancel) {
    const std::stop_callback forward(cancel, [&] { build->stop.request_stop(); });
    return build->run(source);
  });
}

LiveKernel::Run LiveKernel::Build::run(const Source& source) {
  backend->use_on_this_thread();
  const bool resized = workspace.layout.size != source.size;
  if (resized) {
    const Layout layout{source.size};
    workspace = {backend->allocate(layout.bytes(), Placement::shared), layout};
    // Untimed, because a first launch loads or compiles code.
    watch_run(*backend, workspace, 0, source, [&] { kernel->run(workspace, {}); });
  }
  Run done{source, workspace.gray()};
  done.damage = watch_run(*backend, workspace, 0, source,
                          [&] { done.microseconds = kernel->time(workspace, {}, {}); });

  if (!sample) {
    try {
      sample = std::make_shared<ValueSample>(take_value_sample(*backend, *kernel, {}));
    } catch (const KernelError&) {
      // A fault at the sample's size is not a fault of the picture on show.
      sample = std::make_shared<ValueSample>();
    }
  }
  return done;
}

std::optional<LiveKernel::Run> LiveKernel::finish(std::chrono::milliseconds patience) {
  if (!run_.ready(patience)) return std::nullopt;
  try {
    Run run = run_.take();
    sample_ = current_->sample;
    status_.caveats = current_->kernel->caveats();
    return run;
  } catch (const std::exception& error) {
    throw_if_interrupted();
    status_.fault = error.what();
    return std::nullopt;
  }
}

}  // namespace lumascope
