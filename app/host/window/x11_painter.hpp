#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "host/mirror.hpp"

struct GLFWwindow;

namespace lumascope::host {

/// Puts frames that were read back on an X11 window. It has its own thread and its own connection,
/// and sends only what has changed, so a slow display costs frames and never the kernel's time.
class X11Painter {
 public:
  /// Throws DeviceError if the display is not a true-colour one.
  explicit X11Painter(GLFWwindow* window);
  X11Painter(const X11Painter&) = delete;
  X11Painter& operator=(const X11Painter&) = delete;
  ~X11Painter();

  /// Returns at once. A frame that is still waiting its turn is dropped. Throws what stopped the
  /// painting of an earlier one.
  void paint(gfx::ReadBackTarget::Frame frame);
  /// The window has lost its contents, so the next frame is sent whole.
  void invalidate() { is_invalid_ = true; }

 private:
  class Drawable;

  gfx::ReadBackTarget::Frame next_frame(const std::stop_token& stop);
  void run(const std::stop_token& stop);

  std::unique_ptr<Drawable> drawable_;
  std::atomic<bool> is_invalid_ = false;
  std::mutex mutex_;
  std::condition_variable_any arrived_;
  gfx::ReadBackTarget::Frame waiting_;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace lumascope::host
