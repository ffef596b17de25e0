#include "host/window/glfw.hpp"

#include <GLFW/glfw3.h>

namespace lumascope::host {
namespace {

const char* last_glfw_error() {
  const char* message = nullptr;
  glfwGetError(&message);
  return message == nullptr ? "no reason given" : message;
}

}  // namespace

Glfw::Glfw(Platform platform) {
  glfwInitHint(GLFW_PLATFORM,
               platform == Platform::wayland ? GLFW_PLATFORM_WAYLAND : GLFW_PLATFORM_X11);
  if (glfwInit() == GLFW_FALSE) throw NoDisplay("there is no display ({})", last_glfw_error());
}

Glfw::~Glfw() {
  glfwTerminate();
}

std::span<const char* const> surface_extensions() {
  // Not GLFW's own list, which would be fixed before the toolchain's lavapipe has been added.
  static constexpr const char* kNames[] = {VK_KHR_SURFACE_EXTENSION_NAME, "VK_KHR_wayland_surface",
                                           "VK_KHR_xcb_surface", "VK_KHR_xlib_surface"};
  return kNames;
}

void WindowDeleter::operator()(GLFWwindow* window) const {
  glfwDestroyWindow(window);
}

Window make_window(Size size) {
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  Window window(glfwCreateWindow(size.width, size.height, "Lumascope", nullptr, nullptr));
  if (!window) throw DeviceError("cannot open a window: {}", last_glfw_error());
  return window;
}

Surface make_surface(const gfx::Instance& instance, GLFWwindow* window) {
  VkSurfaceKHR surface = nullptr;
  if (glfwCreateWindowSurface(instance.handle(), window, nullptr, &surface) != VK_SUCCESS) {
    throw DeviceError("Vulkan cannot draw to this display: {}", last_glfw_error());
  }
  return {surface, {instance.handle()}};
}

Size framebuffer_size(GLFWwindow* window) {
  Size size;
  glfwGetFramebufferSize(window, &size.width, &size.height);
  return size;
}

}  // namespace lumascope::host
