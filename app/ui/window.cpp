#include "ui/window.hpp"

#include <GLFW/glfw3.h>

#include "core/interrupt.hpp"
#include "gfx/swapchain.hpp"
#include "ui/viewer.hpp"
#include "ui/window_input.hpp"

namespace lumascope::ui {
namespace {

constexpr Size kSmallestWindow{480, 320};

const char* last_glfw_error() {
  const char* message = nullptr;
  glfwGetError(&message);
  return message == nullptr ? "no reason given" : message;
}

Size framebuffer_size(GLFWwindow* window) {
  Size size;
  glfwGetFramebufferSize(window, &size.width, &size.height);
  return size;
}

float monitor_scale(GLFWwindow* window) {
  float scale = 1;
  glfwGetWindowContentScale(window, &scale, nullptr);
  return scale;
}

bool is_hidden(GLFWwindow* window) {
  return glfwGetWindowAttrib(window, GLFW_ICONIFIED) != 0 ||
         glfwGetWindowAttrib(window, GLFW_VISIBLE) == 0 || framebuffer_size(window).pixels() == 0;
}

void update_title(GLFWwindow* window, const Session& session) {
  const char* verdict = session.history.failed() == 0 ? " · PASS" : " · FAIL";
  const std::string title =
      formatted("{} · {}{} · Lumascope", session.workbench.source_name(),
                session.workbench.kernel().name(), session.frame().audit() ? verdict : "");
  if (title != glfwGetWindowTitle(window)) glfwSetWindowTitle(window, title.c_str());
}

void remember_size(GLFWwindow* window, Settings& settings) {
  settings.maximised = glfwGetWindowAttrib(window, GLFW_MAXIMIZED) != 0;
  if (settings.maximised || is_hidden(window)) return;
  const auto unscaled = [&](int pixels) {
    return static_cast<int>(std::lround(pixels / monitor_scale(window)));
  };
  settings.window = {unscaled(framebuffer_size(window).width),
                     unscaled(framebuffer_size(window).height)};
}

}  // namespace

Display::Display() {
  // Left to itself, GLFW tries Wayland anyway, whose library then complains on stderr.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  if (glfwInit() == GLFW_FALSE) throw NoDisplay("there is no display ({})", last_glfw_error());
}

Display::~Display() {
  glfwTerminate();
}

std::vector<const char*> Display::extensions() {
  // Not GLFW's list, which would be fixed before the toolchain's own lavapipe has been added.
  return {VK_KHR_SURFACE_EXTENSION_NAME, glfwGetPlatform() == GLFW_PLATFORM_WAYLAND
                                             ? "VK_KHR_wayland_surface"
                                             : "VK_KHR_xcb_surface"};
}

void Window::WindowDeleter::operator()(GLFWwindow* window) const {
  glfwDestroyWindow(window);
}

Window::Window(const gfx::Instance& instance, const Settings& settings) {
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_MAXIMIZED, settings.maximised ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "lumascope");
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "lumascope");
  // The size may have been saved on a larger screen.
  Size size = settings.window;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    Size screen;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.width, &screen.height);
    size = {std::min(size.width, screen.width), std::min(size.height, screen.height)};
  }
  window_.reset(glfwCreateWindow(std::max(size.width, kSmallestWindow.width),
                                 std::max(size.height, kSmallestWindow.height), "Lumascope",
                                 nullptr, nullptr));
  if (!window_) throw DeviceError("cannot open a window: {}", last_glfw_error());
  glfwSetWindowSizeLimits(window_.get(), kSmallestWindow.width, kSmallestWindow.height,
                          GLFW_DONT_CARE, GLFW_DONT_CARE);

  VkSurfaceKHR made = nullptr;
  if (glfwCreateWindowSurface(instance.handle(), window_.get(), nullptr, &made) != VK_SUCCESS) {
    throw DeviceError("Vulkan cannot draw to this display: {}", last_glfw_error());
  }
  surface_ = {made, {instance.handle()}};
}

Window::Ending Window::run(Devices& devices, const SessionOptions& session_options,
                           const WindowOptions& options) {
  GLFWwindow* window = window_.get();
  gfx::Swapchain swapchain(devices.gpu, surface());
  Viewer viewer(devices, swapchain, session_options);
  Session& session = viewer.session();
  WindowInput input(window, session);
  if (!options.greeting.empty()) session.notices.inform(options.greeting);

  int frames_owed = Viewer::kFramesToSettle;
  int frames_shown = 0;
  Stopwatch since_frame;
  while (glfwWindowShouldClose(window) == 0 && !session.playback.quit_wanted &&
         frames_shown != options.frames) {
    throw_if_interrupted();
    // With nothing to show, sleep: only input, and a look at the watched files, wake the loop.
    const bool is_busy =
        frames_owed > 0 || session.is_playing() || session.workbench.runner().is_behind();
    is_busy && !is_hidden(window) ? glfwPollEvents() : glfwWaitEventsTimeout(0.05);
    if (input.take_activity()) frames_owed = Viewer::kFramesToSettle;
    const bool has_news = session.poll();
    if (is_hidden(window) || !(is_busy || has_news || frames_owed > 0)) continue;
    // A comparison has news all the time, and must have the device to itself for most of it.
    frames_owed = has_news && !session.comparison.is_running() ? Viewer::kFramesToSettle
                                                               : std::max(0, frames_owed - 1);

    Theme::set_scale(options.scale.value_or(monitor_scale(window)));
    swapchain.configure(framebuffer_size(window), session.view.settings.vsync);
    WindowInput::begin_frame();
    viewer.frame(std::min(std::exchange(since_frame, {}).seconds(), 0.1));
    update_title(window, session);
    if (options.frames && !session.workbench.is_preparing() &&
        !session.workbench.runner().is_behind())
      ++frames_shown;
  }
  remember_size(window, session.view.settings);
  return {session.view.settings, session.has_failed()};
}

}  // namespace lumascope::ui
