#pragma once

#include "ui/session.hpp"

namespace lumascope::ui {

/// One picture on the canvas. In a wipe, two share a viewport and each shows a part of it.
struct Showing {
  gfx::Content content;
  Rect viewport;
  Rect part;
};

/// The pictures alone, for a screenshot without the UI.
std::vector<gfx::Pane> bare_canvas(Session& session, Rect area);

/// The pictures, with the mouse handled and their labels drawn.
std::vector<gfx::Pane> draw_canvas(Session& session, Rect area);

/// Panes are laid out before the kernel runs. This takes out what its run gave nothing for.
void keep_to_result(std::vector<gfx::Pane>& panes, const FrameResult& frame);

/// Name, legend, markers and, at high zoom, the values inside the pixels.
void draw_canvas_labels(const Session& session, const Showing& showing, bool at_right);

/// Whether pixels are large enough to hold their values.
bool shows_values(const Camera& camera);

}  // namespace lumascope::ui
