#pragma once

#include "gfx/renderer.hpp"
#include "ui/session.hpp"
#include "ui/theme.hpp"

namespace lumascope::ui {

/// The frame loop's body. Every host, --screenshot and --bench --pipeline all run this one, and
/// differ only in the target.
class Viewer {
 public:
  Viewer(Devices& devices, gfx::Target& target, const SessionOptions& options, bool with_ui = true)
      : renderer_(devices.gpu, target), session_(devices, options), with_ui_(with_ui) {}

  /// Dear ImGui sizes a window in one frame and places it in the next; figures are a frame late.
  static constexpr int kFramesToSettle = 4;

  Session& session() { return session_; }
  const gfx::Renderer& renderer() const { return renderer_; }

  /// One frame, `seconds` after the last. Unless paused, the kernel runs in it.
  void frame(double seconds);
  /// A frame in which the kernel runs only if its last result is out of date.
  void redraw() { draw(std::nullopt); }

  /// Waits for loads and builds.
  void prepare();
  /// Redraws until the UI has caught up with the last result, and returns the picture.
  gfx::Screenshot screenshot();

 private:
  void draw(std::optional<double> advance);
  void count_frame();

  gfx::Renderer renderer_;
  Theme theme_;
  Session session_;
  bool with_ui_;
  Stopwatch counting_;
  int frames_counted_ = 0;
  bool has_counted_ = false;
};

}  // namespace lumascope::ui
