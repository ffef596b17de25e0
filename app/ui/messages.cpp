#include <imgui.h>
#include <imgui_stdlib.h>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace lumascope::ui {
namespace {

void draw_message(const char* title, ImU32 tint, std::string_view body, ImFont* font = nullptr) {
  if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y) ImGui::Separator();
  if (title != nullptr) big_text(title, 18, tint);
  ImGui::PushFont(font, font == nullptr ? 0 : 16);
  wrapped_text(body);
  ImGui::PopFont();
}

/// For what the build has asked for, and what was given before, which may be why it has failed.
void draw_fields(Session& session, const Error& error) {
  if (error.exit_code() != ExitCode::bad_input) return;
  std::set<std::string> subjects = session.workbench.supplied();
  if (error.code() == ErrorCode::missing_argument) subjects.insert(error.subject());
  for (const std::string& subject : subjects) {
    const char* hint = subject == "--out-size"
                           ? "a size such as 640x640 or width/2,height/2, then Enter"
                           : "a number, a [table], a file or a role such as width, then Enter";
    std::string& typed = session.dialog.fields[subject];
    ImGui::PushID(subject.c_str());
    field(subject);
    if (ImGui::InputTextWithHint("##value", hint, &typed, ImGuiInputTextFlags_EnterReturnsTrue))
      session.workbench.supply(subject, std::string(trim(typed)));
    ImGui::PopID();
  }
}

void draw_build_error(Session& session, const Error& error, bool runs_on) {
  if (error.code() == ErrorCode::missing_argument) {
    draw_message("The kernel needs a value", kCaution, error.what());
  } else {
    draw_message(
        runs_on ? "The build failed; the last good one is still running" : "The build failed", kBad,
        error.what(), fixed_width_font());
  }
  draw_fields(session, error);
}

}  // namespace

void draw_messages(Session& session, Rect canvas) {
  const KernelStatus& status = session.frame().status;
  const std::optional<Error> doubt = session.frame().doubt();
  const std::optional<float> loading = session.workbench.gallery().progress();
  if (session.notices.all().empty() && !status.error() && !doubt && !loading) return;

  const ImVec2 room = to_vec(canvas.size);
  const float width = std::max(1.0F, std::min(scaled(760), room.x - scaled(32)));
  ImGui::SetNextWindowPos(to_vec(canvas.origin) + ImVec2(room.x / 2, room.y - scaled(16)),
                          ImGuiCond_Always, {0.5F, 1});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, room.y * 0.55F});
  begin_floating("messages", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  if (doubt) draw_message("There is no verdict", kCaution, doubt->what());
  // A compiler, or Python, points at a column with a mark on the next line.
  if (status.fault && status.fault != doubt) {
    const std::string_view text = status.fault->what();
    const bool is_kernels = status.fault->blames_kernel();
    draw_message(is_kernels ? "The kernel has stopped" : "The kernel cannot run on this image",
                 is_kernels ? kBad : kCaution, text,
                 text.find('\n') == std::string::npos ? nullptr : fixed_width_font());
  }
  if (status.reference_error)
    draw_message("The reference has failed", kCaution, status.reference_error->what(),
                 fixed_width_font());
  if (status.build_error && status.build_error != doubt)
    draw_build_error(session, *status.build_error, status.can_run());
  for (const Notices::Notice& notice : session.notices.all()) {
    draw_message(notice.is_error ? "Error (Esc dismisses)" : nullptr, kBad, notice.text);
  }
  if (const auto selected = session.workbench.gallery().selected(); loading && selected) {
    draw_message(nullptr, kText,
                 "Loading " + session.workbench.gallery().files()[*selected].filename().string());
    ImGui::ProgressBar(*loading, {-1, scaled(6)}, "");
  }
  if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    session.notices.dismiss();
  ImGui::End();
}

}  // namespace lumascope::ui
