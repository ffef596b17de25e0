#pragma once

// Owners for GLFW and what it makes.

#include <span>

#include "core/size.hpp"
#include "gfx/instance.hpp"

struct GLFWwindow;

namespace lumascope::host {

enum class Platform { x11, wayland };

/// There is nowhere to open a window.
class NoDisplay : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// GLFW's connection to the display. Only one can exist at a time.
class Glfw {
 public:
  /// Throws NoDisplay.
  explicit Glfw(Platform platform);
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
  ~Glfw();
};

/// The instance extensions from which GLFW will pick, to make a surface.
std::span<const char* const> surface_extensions();

struct WindowDeleter {
  void operator()(GLFWwindow* window) const;
};
using Window = std::unique_ptr<GLFWwindow, WindowDeleter>;
using Surface = gfx::Owned<VkSurfaceKHR, vkDestroySurfaceKHR, VkInstance>;

/// With the hints that have been set. These two throw DeviceError.
Window make_window(Size size);
Surface make_surface(const gfx::Instance& instance, GLFWwindow* window);

Size framebuffer_size(GLFWwindow* window);

}  // namespace lumascope::host
