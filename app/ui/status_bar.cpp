#include "ui/panels.hpp"
#include "ui/probed_pixel.hpp"
#include "ui/widgets.hpp"

namespace lumascope::ui {
namespace {

/// Nine digits tell any two floats apart. Empty if the probe does not have the hovered pixel.
std::string describe_hovered(const Session& session) {
  const Probe& probe = session.frame().probe;
  if (!session.view.hovered || probe.area.size.pixels() == 0) return {};
  // The probe is a frame behind the mouse; its own pixel keeps place and values together.
  const Point pixel =
      probe.area.contains(*session.view.hovered) ? *session.view.hovered : probe.area.origin;
  const auto [rgb, gray, reference, error] = ProbedPixel::of(session.frame(), pixel);
  std::string words =
      formatted("({}, {})   R {:.9g}  G {:.9g}  B {:.9g}", pixel.x, pixel.y, rgb.r, rgb.g, rgb.b);
  if (!session.frame().examination) return words;
  if (error.outcome == Outcome::unwritten)
    return words + formatted("  →  unwritten   ref {:.12g}", reference);
  return words + formatted("  →  Y {:.9g}   ref {:.12g}   error {:.3g} ({:.3g} ULP){}", gray,
                           reference, error.absolute, error.ulps,
                           error.outcome == Outcome::right ? "" : "  WRONG");
}

/// As much as fits: with the device's name, without it, or nothing.
std::string describe_route(const Route& route, float room) {
  const std::string brief = formatted("{} · {}", name_of(kBackendKinds, route.device.backend),
                                      name_of(kTransportKinds, route.transport));
  for (const std::string& words : {to_string(route), brief}) {
    if (ImGui::CalcTextSize(words.c_str()).x < room) return words;
  }
  return {};
}

}  // namespace

void draw_status_bar(const Session& session, Rect area) {
  ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding, scaled(5));
  begin_region("status", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  const Route& route = session.route;
  const std::string rate =
      session.is_playing() ? formatted("{:.0f} fps", session.playback.frames_per_second) : "paused";
  const std::string figures =
      formatted("{}   {:.0f}%   {}", to_string(session.workbench.source().size),
                100 * session.view.camera.zoom(), rate);

  // The middle gives way to the right end, and the route to a readout that needs its room.
  const std::string hovered = describe_hovered(session);
  const float gap = scaled(24);
  const float room =
      ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(figures.c_str()).x - gap;
  const ImVec2 start = ImGui::GetCursorScreenPos();
  ImGui::PushClipRect(start, start + ImVec2(room, scaled(28)), true);
  // By a long readout and not this one, whose length changes with every pixel.
  const std::string path = describe_route(route, hovered.empty() ? FLT_MAX : room - scaled(900));
  if (!path.empty()) {
    text(path, route.why_not_better.empty() ? kAccent : kCaution);
    tooltip(formatted("Drawn by {}. {}", route.adapter.name,
                      route.why_not_better.empty()
                          ? "No pixel leaves the GPU."
                          : "Not zero-copy: " + route.why_not_better + "."));
    ImGui::SameLine(0, gap);
  }
  text(hovered.empty() ? route.why_not_better : hovered, hovered.empty() ? kMuted : kText);
  ImGui::PopClipRect();
  ImGui::SetCursorScreenPos(start + ImVec2(room + gap, 0));
  text(figures, kMuted);
  ImGui::End();
}

}  // namespace lumascope::ui
