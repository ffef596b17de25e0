#pragma once

#include "gfx/swapchain.hpp"
#include "host/pacer.hpp"
#include "host/window/display.hpp"
#include "host/window/wayland_sight.hpp"
#include "host/window/window_input.hpp"
#include "host/window/x11_painter.hpp"

namespace lumascope::host {

/// What a window remembers between runs.
struct Placement {
  Size size;  ///< Before the monitor's scale.
  bool maximised = false;
};

/// A window on the desktop. Frames get there through a swapchain if the GPU can present to this
/// display. If it cannot, it still draws them, and they are read back and painted on the window.
class WindowHost final : public Host {
 public:
  WindowHost(const Display& display, const gfx::Instance& instance, const gfx::Gpu& gpu,
             Placement placement);

  /// As it is now. A maximised or hidden window keeps the size that it was opened with.
  Placement placement() const;

  gfx::Target& target() override;
  void connect_input() override { input_ = std::make_unique<WindowInput>(window_.get()); }
  void disconnect_input() override { input_.reset(); }
  Events poll(bool is_idle) override;
  bool is_watched() const override;
  float scale() const override;
  void begin_frame(Motion motion) override;
  void set_title(const std::string& title) override;

 private:
  /// If it does not, the pacer stands in for vsync.
  bool swapchain_paces() const;
  void wait_for_sight();

  Size first_size_;
  Window window_;
  std::unique_ptr<WindowInput> input_;

  // Either these two,
  Surface surface_;
  std::unique_ptr<gfx::Swapchain> swapchain_;
  // or these.
  std::unique_ptr<gfx::ReadBackTarget> read_back_;
  std::unique_ptr<X11Painter> painter_;

  std::unique_ptr<WaylandSight> wayland_;  ///< Null on X11.
  Pacer pacer_;
  bool vsync_ = true;
};

}  // namespace lumascope::host
