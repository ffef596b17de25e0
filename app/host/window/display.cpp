#include "host/window/display.hpp"

#include <xcb/xcb.h>

#include <cstdlib>

#include "io/owner.hpp"

namespace lumascope::host {

Display::Display() {
  Presenters on_wayland;
  if (std::getenv("WAYLAND_DISPLAY") != nullptr) on_wayland = probe_presenters(Platform::wayland);
  if (on_wayland.are_all) {
    connect(Platform::wayland, on_wayland);
    return;
  }
  try {
    // An X server resets when its last client leaves, and that must not be the probe.
    const Owner<xcb_connection_t, xcb_disconnect> bystander(xcb_connect(nullptr, nullptr));
    connect(Platform::x11, probe_presenters(Platform::x11));
  } catch (const NoDisplay&) {
    if (on_wayland.uuids.empty()) throw;
    connect(Platform::wayland, on_wayland);
  }
}

void Display::connect(Platform platform, Presenters presenters) {
  glfw_.emplace(platform);
  platform_ = platform;
  presenters_ = std::move(presenters);
}

std::span<const char* const> Display::extensions() const {
  return presenters_.uuids.empty() ? std::span<const char* const>() : surface_extensions();
}

std::vector<gfx::Adapter> Display::adapters(const gfx::Instance& instance) const {
  std::vector<gfx::Adapter> adapters = find_adapters(instance);
  for (gfx::Adapter& adapter : adapters) {
    adapter.reaches_display = platform_ == Platform::x11 || takes_swapchain_of(adapter);
  }
  return adapters;
}

}  // namespace lumascope::host
