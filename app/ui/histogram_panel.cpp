#include <implot.h>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace lumascope::ui {
namespace {

void draw_bars(const Inspection& inspection, bool has_colour, Range range) {
  // It takes what room is left, so that the panel fits a small window and fills a large one.
  const float facts = 2 * ImGui::GetTextLineHeightWithSpacing();
  const float height =
      std::clamp(ImGui::GetContentRegionAvail().y - facts, scaled(40), scaled(260));
  if (!ImPlot::BeginPlot("##histogram", {-1, height},
                         ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs))
    return;
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations, ImPlotAxisFlags_NoDecorations);
  const Histograms& histograms = inspection.histograms;
  ImPlot::SetupAxesLimits(-0.5, kHistogramBins - 0.5, 0,
                          1.05 * std::max(1U, std::ranges::max(histograms | std::views::join)),
                          ImPlotCond_Always);
  const std::vector<ImU32> tints =
      has_colour ? std::vector{colour(0xF05A5A, 120), colour(0x4CC27A, 120), colour(0x5A8CFF, 120)}
                 : std::vector{colour(0x77839A)};
  for (std::size_t i = 0; i < tints.size(); ++i) {
    ImPlot::SetNextFillStyle(ImColor(tints[i]));
    ImPlot::SetNextLineStyle({}, 0);
    ImPlot::PlotBars(std::to_string(i).c_str(), histograms[i].data(), kHistogramBins, 1.0);
  }
  ImPlot::EndPlot();
  tooltip(formatted("The output's values, from {:.4g} to {:.4g}.", range.low, range.high));
}

}  // namespace

void draw_histogram_panel(const Session& session) {
  const FrameResult& frame = session.frame();
  const Inspection inspection = frame.examination ? frame.examination->inspection : Inspection{};
  // In stored values, like every other number that the window gives for a pixel.
  const float white = full_scale(frame.problem.formats.output.type);
  ValueSummary values = inspection.values;
  values.sum *= white;
  values.min *= white;
  values.max *= white;
  draw_bars(
      inspection, frame.problem.formats.output.channels() > 1,
      {frame.display.histogram_range.low * white, frame.display.histogram_range.high * white});
  const bool is_modest = std::max(-values.min, values.max) < 100;
  const auto number = [&](double value) {
    if (white > 1) return formatted("{:.0f}", value);
    return is_modest ? formatted("{:.3f}", value) : formatted("{:.0e}", value);
  };
  fact("Min · mean · max", values.finite == 0
                               ? "–"
                               : formatted("{} · {} · {}", number(values.min),
                                           number(values.mean()), number(values.max)));
  tooltip(formatted("min {:.9g}\nmean {:.9g}\nmax {:.9g}", values.min, values.mean(), values.max));
  fact("NaN · Inf", formatted("{} · {}", grouped(values.nans), grouped(values.infs)),
       values.nans + values.infs > 0 ? kCaution : kText);
}

}  // namespace lumascope::ui
