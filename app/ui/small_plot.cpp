#include "ui/small_plot.hpp"

#include <implot.h>

#include <cmath>

#include "ui/theme.hpp"

namespace lumascope::ui {
namespace {

/// Round levels from 0 up to `top`, no more than `most` steps of them.
std::vector<double> round_levels(double top, double most) {
  const double decade = std::pow(10, std::floor(std::log10(top / (most + 1))));
  double step = 10 * decade;
  for (const double factor : {5, 2}) {
    if (top / (factor * decade) < most + 1) step = factor * decade;
  }
  std::vector<double> levels;
  for (int i = 0; i * step <= top; ++i) levels.push_back(i * step);
  return levels;
}

/// ImPlot would centre each under its tick, and so cut the outer two in half.
void draw_labels(const std::vector<std::string>& labels, ImVec2 left_end, float width) {
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const float share = static_cast<float>(i) / static_cast<float>(labels.size() - 1);
    const float room = width - ImGui::CalcTextSize(labels[i].c_str()).x;
    ImGui::GetWindowDrawList()->AddText(left_end + ImVec2(std::round(share * room), 0), kMuted,
                                        labels[i].c_str());
  }
}

}  // namespace

void draw_small_plot(const SmallPlot& plot, const std::function<void()>& draw) {
  ImGui::PushFont(nullptr, 13);
  const float line = ImGui::GetFontSize();
  ImGui::BeginGroup();
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  // The padding is for the outer halves of the top and bottom levels.
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, ImVec2(0, std::round(line / 2)));
  if (ImPlot::BeginPlot(plot.id, {-1, plot.height - line / 2},
                        ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) {
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations, ImPlotAxisFlags_NoTickMarks);
    ImPlot::SetupAxesLimits(plot.across.low, plot.across.high, 0, plot.top, ImPlotCond_Always);
    const std::vector<double> levels =
        round_levels(plot.top, std::max(2.0F, std::floor(plot.height / (3 * line))));
    ImPlot::SetupAxisFormat(ImAxis_Y1, plot.level_format);
    ImPlot::SetupAxisTicks(ImAxis_Y1, levels.data(), static_cast<int>(levels.size()));
    draw();
    const ImVec2 corner = ImPlot::GetPlotPos();
    const ImVec2 size = ImPlot::GetPlotSize();
    ImPlot::EndPlot();
    draw_labels(plot.labels, corner + ImVec2(0, size.y + scaled(1)), size.x);
    ImGui::Dummy({0, line / 2});
  }
  ImPlot::PopStyleVar();
  ImGui::PopStyleVar();
  ImGui::EndGroup();
  ImGui::PopFont();
}

}  // namespace lumascope::ui
