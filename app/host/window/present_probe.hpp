#pragma once

#include "gfx/adapter.hpp"
#include "host/window/glfw.hpp"

namespace lumascope::host {

/// Which adapters can present to a display.
struct Presenters {
  std::vector<decltype(gfx::Adapter::uuid)> uuids;
  bool are_all = false;  ///< No adapter failed.

  bool include(const gfx::Adapter& adapter) const;
};

/// Has each adapter make a swapchain for a hidden window. Drivers have crashed at that, and have
/// promised support and then refused, so it is tried for real and in a child process.
/// The child is a fork: call this before starting a thread, CUDA, Vulkan or GLFW.
Presenters probe_presenters(Platform platform);

}  // namespace lumascope::host
