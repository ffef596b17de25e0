#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/statistics.hpp"

namespace lumascope::ui {

/// The frame of a plot in the side panel.
struct SmallPlot {
  const char* id;
  float height = 0;  ///< With its labels.
  Interval across;
  double top = 1;  ///< The vertical axis starts at 0.
  const char* level_format = "%g";
  std::vector<std::string> labels;  ///< Two or more, spread evenly from the left end to the right.
};

/// Draws the axes, and lets `draw` add ImPlot's items between them.
void draw_small_plot(const SmallPlot& plot, const std::function<void()>& draw);

}  // namespace lumascope::ui
