#include <implot.h>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace lumascope::ui {
namespace {

void draw_history(const std::vector<double>& rates, double typical, double peak) {
  const float height =
      std::clamp(ImGui::GetWindowHeight() * 0.3F - scaled(140), scaled(44), scaled(150));
  if (!ImPlot::BeginPlot("##speed", {-1, height}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs))
    return;
  const double top = std::max({typical * 1.3, peak * 1.12, 1e-3});
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations, ImPlotAxisFlags_NoDecorations);
  ImPlot::SetupAxesLimits(0, VerdictHistory::kMostTimes - 1, 0, top, ImPlotCond_Always);
  const auto count = static_cast<int>(rates.size());
  const auto first = static_cast<double>(VerdictHistory::kMostTimes - rates.size());
  ImPlot::SetNextLineStyle(ImColor(kAccent));
  ImPlot::SetNextFillStyle(ImColor(kAccent), 0.16F);
  ImPlot::PlotLine("rate", rates.data(), count, 1, first, ImPlotLineFlags_Shaded);
  if (peak > 0) {
    ImPlot::SetNextLineStyle(ImColor(kMuted), scaled(1));
    ImPlot::PlotInfLines("peak", &peak, 1, ImPlotInfLinesFlags_Horizontal);
  }
  ImPlot::EndPlot();
}

}  // namespace

void draw_speed_panel(const Session& session) {
  const FrameResult& frame = session.frame();
  const std::int64_t bytes = frame.problem.bytes_moved(frame.source.size);
  const std::optional<double> microseconds = session.history.kernel_microseconds(frame);
  const double peak = session.route.device.peak_gbps;
  const double rate = microseconds ? gigabytes_per_second(bytes, *microseconds) : 0;

  big_text(microseconds ? rate_text(rate) + " GB/s" : "– GB/s", 38, microseconds ? kText : kMuted);
  std::string remark;
  if (microseconds && peak > 0) remark = formatted("{:.0f}% of peak", 100 * rate / peak);
  if (session.route.device.backend == BackendKind::cpu) remark = "on the CPU";
  remark_beside(remark, 38, peak > 0 ? kAccent : kCaution);
  tooltip(peak > 0
              ? formatted("The memory's peak, the line in the plot, is {} GB/s.", rate_text(peak))
              : "No GPU is doing this work.");

  std::vector<double> rates;
  if (microseconds) {
    for (const double time : session.history.times())
      rates.push_back(gigabytes_per_second(bytes, time));
  }
  draw_history(rates, rate, peak);
  fact(session.history.is_cache_warm() ? "Kernel time, cache-warm" : "Kernel time",
       microseconds ? formatted("{:.1f} µs", *microseconds) : "–");
}

}  // namespace lumascope::ui
