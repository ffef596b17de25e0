#pragma once

#include "core/stopwatch.hpp"

struct GLFWwindow;

namespace lumascope::host {

/// Finds out whether a Wayland window can be seen. Wayland has no event for that, but a compositor
/// answers a frame callback only when it shows the window.
class WaylandSight {
 public:
  explicit WaylandSight(GLFWwindow* window);
  WaylandSight(const WaylandSight&) = delete;
  WaylandSight& operator=(const WaylandSight&) = delete;
  ~WaylandSight() { end_callback(); }

  /// Call this before each frame, whose presenting carries the question to the compositor.
  void ask();
  bool is_out_of_sight() const { return callback_ != nullptr && since_asking_.seconds() > 0.5; }

 private:
  void end_callback();

  void* surface_;
  void* callback_ = nullptr;  ///< Null unless an answer is awaited.
  Stopwatch since_asking_;
};

}  // namespace lumascope::host
