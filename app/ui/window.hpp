#pragma once

#include "gfx/instance.hpp"
#include "ui/session.hpp"

struct GLFWwindow;

namespace lumascope::ui {

/// The connection to the display. Throws NoDisplay if there is none.
class Display {
 public:
  Display();
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  /// For the Vulkan instance.
  static std::vector<const char*> extensions();
};

class NoDisplay : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

struct WindowOptions {
  std::optional<float> scale;  ///< In place of the monitor's.
  std::optional<int> frames;   ///< Close after this many.
  std::string greeting;        ///< A notice to start with.
};

class Window {
 public:
  Window(const gfx::Instance& instance, const Settings& settings);

  VkSurfaceKHR surface() const { return surface_.get(); }

  struct Ending {
    Settings settings;
    bool kernel_failed;
  };
  /// Shows the viewer until the user closes it.
  Ending run(Devices& devices, const SessionOptions& session_options, const WindowOptions& options);

 private:
  struct WindowDeleter {
    void operator()(GLFWwindow* window) const;
  };
  std::unique_ptr<GLFWwindow, WindowDeleter> window_;
  gfx::Owned<VkSurfaceKHR, vkDestroySurfaceKHR, VkInstance> surface_;
};

}  // namespace lumascope::ui
