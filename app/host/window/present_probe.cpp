#include "host/window/present_probe.hpp"

#include <GLFW/glfw3.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "gfx/swapchain.hpp"

namespace lumascope::host {
namespace {

/// A driver that takes longer has hung.
constexpr unsigned kProbeSeconds = 15;

bool can_present(const gfx::Instance& instance, const gfx::Adapter& adapter) {
  try {
    const Window window = make_window({64, 64});
    const Surface surface = make_surface(instance, window.get());
    const gfx::Gpu gpu(adapter, {.presents = true});
    gfx::Swapchain swapchain(gpu, surface.get());
    swapchain.configure(framebuffer_size(window.get()), true);
    return swapchain.rebuild();
  } catch (const DeviceError&) {
    return false;
  }
}

/// Writes each UUID as soon as it is known, so that a later crash does not take it along.
bool report_presenters(Platform platform, int pipe) {
  const Glfw glfw(platform);
  const gfx::Instance instance(surface_extensions());
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  bool are_all = true;
  for (const gfx::Adapter& adapter : find_adapters(instance)) {
    are_all &= can_present(instance, adapter) &&
               write(pipe, adapter.uuid.data(), adapter.uuid.size()) == std::ssize(adapter.uuid);
  }
  return are_all;
}

[[noreturn]] void run_probe(Platform platform, int pipe) {
  // Failure is an answer here, so it leaves no messages and no core file.
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
  alarm(kProbeSeconds);
  try {
    _exit(report_presenters(platform, pipe) ? EXIT_SUCCESS : EXIT_FAILURE);
  } catch (const std::exception&) {
    _exit(EXIT_FAILURE);
  }
}

}  // namespace

bool Presenters::include(const gfx::Adapter& adapter) const {
  return std::ranges::count(uuids, adapter.uuid) > 0;
}

Presenters probe_presenters(Platform platform) {
  std::array<int, 2> ends{};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw DeviceError("cannot start a process: {}", std::strerror(errno));
  if (child == 0) run_probe(platform, ends[1]);
  close(ends[1]);

  Presenters presenters;
  for (decltype(gfx::Adapter::uuid) uuid{};
       read(ends[0], uuid.data(), uuid.size()) == std::ssize(uuid);) {
    presenters.uuids.push_back(uuid);
  }
  close(ends[0]);
  int status = -1;
  waitpid(child, &status, 0);
  presenters.are_all = status == 0;
  return presenters;
}

}  // namespace lumascope::host
