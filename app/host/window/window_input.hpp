#pragma once

#include "host/host.hpp"

struct GLFWwindow;

namespace lumascope::host {

/// Passes a window's keys and mouse to the current Dear ImGui context, and gathers other events.
class WindowInput {
 public:
  explicit WindowInput(GLFWwindow* window);
  WindowInput(const WindowInput&) = delete;
  WindowInput& operator=(const WindowInput&) = delete;
  ~WindowInput();

  /// Those since the last call.
  Events take_events();

 private:
  static Events& events_of(GLFWwindow* window);

  GLFWwindow* window_;
  Events events_;
};

}  // namespace lumascope::host
