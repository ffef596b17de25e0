#include "ui/window_input.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

namespace lumascope::ui {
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

}  // namespace

WindowInput::WindowInput(GLFWwindow* window, Session& session)
    : window_(window), session_(session) {
  ImGui_ImplGlfw_InitForVulkan(window, true);
  glfwSetWindowUserPointer(window, this);
  glfwSetCursorPosCallback(window, on_cursor);
  glfwSetWindowRefreshCallback(window, [](GLFWwindow* w) { of(w).exposed_ = true; });
  glfwSetFramebufferSizeCallback(window, [](GLFWwindow* w, int, int) { of(w).exposed_ = true; });
  glfwSetDropCallback(window, [](GLFWwindow* w, int count, const char** paths) {
    of(w).session_.workbench.open({paths, paths + count});
  });
}

WindowInput::~WindowInput() {
  glfwSetWindowRefreshCallback(window_, nullptr);
  glfwSetFramebufferSizeCallback(window_, nullptr);
  glfwSetDropCallback(window_, nullptr);
  ImGui_ImplGlfw_Shutdown();
}

WindowInput& WindowInput::of(GLFWwindow* window) {
  return *static_cast<WindowInput*>(glfwGetWindowUserPointer(window));
}

bool WindowInput::take_activity() {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  // Held keys repeat, tooltips come after a delay and dialogs fade in, all without an event.
  const bool is_key_held = std::ranges::any_of(context.IO.KeysData, &ImGuiKeyData::Down);
  const bool awaits_tooltip = context.HoverItemDelayId != 0 && context.HoverItemDelayTimer < 1;
  const bool is_fading = context.DimBgRatio > 0 && context.DimBgRatio < 1;
  return std::exchange(exposed_, false) || !context.InputEventsQueue.empty() || is_key_held ||
         awaits_tooltip || is_fading;
}

void WindowInput::begin_frame() {
  ImGui_ImplGlfw_NewFrame();
}

}  // namespace lumascope::ui
