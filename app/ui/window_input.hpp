#pragma once

#include "ui/session.hpp"

struct GLFWwindow;

namespace lumascope::ui {

/// Passes a window's events to Dear ImGui, and dropped files to the session.
class WindowInput {
 public:
  WindowInput(GLFWwindow* window, Session& session);
  WindowInput(const WindowInput&) = delete;
  WindowInput& operator=(const WindowInput&) = delete;
  ~WindowInput();

  /// Whether anything has happened that needs a redraw, since the last call.
  bool take_activity();
  static void begin_frame();

 private:
  static WindowInput& of(GLFWwindow* window);

  GLFWwindow* window_;
  Session& session_;
  bool exposed_ = false;
};

}  // namespace lumascope::ui
