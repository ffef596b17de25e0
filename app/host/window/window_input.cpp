#include "host/window/window_input.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <utility>

namespace lumascope::host {
namespace {

/// The UI works in the framebuffer's pixels, which on Wayland are not the window's units.
void on_cursor(GLFWwindow* window, double x, double y) {
  int units = 0;
  int pixels = 0;
  glfwGetWindowSize(window, &units, nullptr);
  glfwGetFramebufferSize(window, &pixels, nullptr);
  const double ratio = units > 0 ? 1.0 * pixels / units : 1;
  ImGui_ImplGlfw_CursorPosCallback(window, x * ratio, y * ratio);
}

void on_cursor_crossing(GLFWwindow* /*window*/, int entered) {
  // A drag goes on outside the window.
  if (entered == GLFW_FALSE && !ImGui::IsAnyMouseDown()) {
    ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX);
  }
}

}  // namespace

WindowInput::WindowInput(GLFWwindow* window) : window_(window) {
  ImGui_ImplGlfw_InitForVulkan(window, true);
  // While Dear ImGui's back end believes the cursor to be outside, it asks for the position itself,
  // in the window's units. So it is told once that the cursor is inside, and never otherwise.
  ImGui_ImplGlfw_CursorEnterCallback(window, GLFW_TRUE);
  on_cursor_crossing(window, GLFW_FALSE);
  glfwSetCursorEnterCallback(window, on_cursor_crossing);
  glfwSetCursorPosCallback(window, on_cursor);

  glfwSetWindowUserPointer(window, &events_);
  glfwSetWindowRefreshCallback(window, [](GLFWwindow* w) { events_of(w).needs_frame = true; });
  glfwSetFramebufferSizeCallback(window,
                                 [](GLFWwindow* w, int, int) { events_of(w).needs_frame = true; });
  glfwSetDropCallback(window, [](GLFWwindow* w, int count, const char** paths) {
    std::vector<std::filesystem::path>& dropped = events_of(w).dropped;
    dropped.insert(dropped.end(), paths, paths + count);
  });
}

WindowInput::~WindowInput() {
  glfwSetWindowRefreshCallback(window_, nullptr);
  glfwSetFramebufferSizeCallback(window_, nullptr);
  glfwSetDropCallback(window_, nullptr);
  ImGui_ImplGlfw_Shutdown();
}

Events& WindowInput::events_of(GLFWwindow* window) {
  return *static_cast<Events*>(glfwGetWindowUserPointer(window));
}

Events WindowInput::take_events() {
  events_.closed = glfwWindowShouldClose(window_) != 0;
  return std::exchange(events_, {});
}

}  // namespace lumascope::host
