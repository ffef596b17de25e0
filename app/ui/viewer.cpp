#include "ui/viewer.hpp"

#include "core/interrupt.hpp"
#include "io/write.hpp"
#include "ui/canvas.hpp"
#include "ui/panels.hpp"

namespace lumascope::ui {

void Viewer::draw(std::optional<double> advance) {
  throw_if_interrupted();
  session_.poll();
  const std::optional<Size> size = renderer_.begin();
  if (!size) return;

  // The back end starts on this frame's source, kernel and verdict,
  Runner& runner = session_.runner;
  Scrutiny scrutiny{session_.criteria};
  if (session_.settings.view == ViewMode::error) scrutiny.marks = session_.settings.error_scale;
  runner.begin_frame(advance, scrutiny, session_.probe);

  // while the host lays out the UI, with the last frame's figures, and records the drawing.
  const std::vector<gfx::Pane> panes =
      with_ui_ ? draw_layout(session_) : bare_canvas(session_, {{}, *size});
  renderer_.record(runner.pictures(), panes);

  // Vulkan gets the frame only once the back end is known to have finished it.
  runner.end_frame();
  renderer_.submit();
}

void Viewer::frame(double seconds) {
  if (std::exchange(session_.step_wanted, false)) return draw(1.0 / 60);
  if (session_.is_playing()) {
    draw(seconds);
    count_frame();
  } else {
    redraw();
    counting_ = {};
    frames_counted_ = 0;
  }

  if (const auto file = std::exchange(session_.screenshot_wanted, std::nullopt)) {
    session_.save(*file, [path = *file, picture = screenshot()] {
      write_screenshot(path, picture.view());
      return "";
    });
  }
}

void Viewer::count_frame() {
  ++frames_counted_;
  const bool is_due = counting_.seconds() >= 0.5;
  if (is_due || !has_counted_) session_.frames_per_second = frames_counted_ / counting_.seconds();
  if (!is_due) return;
  has_counted_ = true;
  counting_ = {};
  frames_counted_ = 0;
}

void Viewer::prepare() {
  for (session_.poll(); session_.is_preparing(); session_.poll()) {
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  counting_ = {};
}

gfx::Screenshot Viewer::screenshot() {
  for (int i = 0; i < kFramesToSettle; ++i) redraw();
  return renderer_.read_frame();
}

}  // namespace lumascope::ui
