#pragma once

#include <optional>

#include "host/window/present_probe.hpp"

namespace lumascope::host {

/// The user's desktop, and how each Vulkan device can get frames to it. X11 takes plain pixels from
/// any device, so it is also used under Wayland if some device cannot present there.
class Display {
 public:
  /// Make this first: see probe_presenters(). Throws NoDisplay.
  Display();

  Platform platform() const { return platform_; }
  /// For the Vulkan instance.
  std::span<const char* const> extensions() const;
  /// The instance's adapters, each marked with whether it reaches this display.
  std::vector<gfx::Adapter> adapters(const gfx::Instance& instance) const;
  /// Whether the adapter can have a swapchain. If not, its frames are read back.
  bool takes_swapchain_of(const gfx::Adapter& adapter) const {
    return presenters_.include(adapter);
  }

 private:
  void connect(Platform platform, Presenters presenters);

  Platform platform_ = Platform::x11;
  Presenters presenters_;
  std::optional<Glfw> glfw_;
};

}  // namespace lumascope::host
