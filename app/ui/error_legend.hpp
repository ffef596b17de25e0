#pragma once

#include "ui/session.hpp"
#include "ui/theme.hpp"

namespace lumascope::ui {

/// What a ring in the error view marks: the first pixel that fails, or the worst.
enum class Ring { first, worst };

void draw_ring(ImVec2 centre, float radius, Ring ring);

/// The key to the error view, with its top left at `corner`. The parts on failures are there only
/// while some pixel fails.
void draw_error_legend(const Session& session, ImVec2 corner);

}  // namespace lumascope::ui
