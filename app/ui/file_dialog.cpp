// Drawn with Dear ImGui, so that it needs no desktop toolkit and works over SSH.

#include <imgui.h>
#include <imgui_stdlib.h>

#include "io/write.hpp"
#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace lumascope::ui {
namespace {

namespace fs = std::filesystem;

/// Folders first, each with a slash after its name. Hidden entries are left out.
void enter(FolderListing& listing, const fs::path& folder) {
  std::error_code error;
  listing.folder = weakly_canonical(folder, error);
  listing.entries = {"../"};
  for (fs::directory_iterator entry(listing.folder, error), end; entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    const std::string name = entry->path().filename();
    if (!name.starts_with('.'))
      listing.entries.push_back(entry->is_directory(ignored) ? name + "/" : name);
  }
  std::ranges::sort(listing.entries.begin() + 1, listing.entries.end(), {},
                    [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
  listing.problem = error ? error.message() : "";
}

/// True if a file was double-clicked.
bool draw_entries(FolderListing& listing, std::string& typed, float width) {
  ImGui::PushTextWrapPos(width);
  text(listing.folder.string() + (listing.problem.empty() ? "" : ": " + listing.problem), kMuted);
  ImGui::PopTextWrapPos();
  const float height = std::min(scaled(340), ImGui::GetIO().DisplaySize.y * 0.5F);
  if (!ImGui::BeginListBox("##entries", {width, height})) return false;
  bool chosen = false;
  std::optional<fs::path> next;
  for (const std::string& name : listing.entries) {
    if (!ImGui::Selectable(
            literal(name).c_str(), name == typed,
            ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_NoAutoClosePopups)) {
      continue;
    }
    if (name.ends_with('/')) {
      next = listing.folder / name;
    } else {
      typed = name;
      chosen = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
  }
  ImGui::EndListBox();
  if (next) enter(listing, *next);
  return chosen;
}

fs::path resolve(const FolderListing& listing, const std::string& typed) {
  const char* home = std::getenv("HOME");
  return typed.starts_with("~/") && home != nullptr ? fs::path(home) / typed.substr(2)
                                                    : listing.folder / typed;
}

std::string name_for_result(const Workbench& workbench) {
  const fs::path operation = workbench.reference() == nullptr ? "gray" : workbench.kernel().name();
  return formatted("{}-{}.png", fs::path(workbench.source_name()).stem().string(),
                   operation.stem().string());
}

/// Why `file` will not do; empty if it will.
std::string_view obstacle_to(const Session& session, const fs::path& file) {
  std::error_code ignored;
  if (session.dialog.open == Dialog::open)
    return exists(file, ignored) ? "" : "There is no such file.";
  if (input_overwritten_by(file, session.workbench.gallery().files()) != nullptr)
    return "That file is an input.";
  const bool has_format = session.dialog.open != Dialog::save_result || has_result_format(file);
  return has_format ? "" : "The name needs one of the endings above.";
}

}  // namespace

bool draw_file_dialog(Session& session) {
  FolderListing& listing = session.dialog.listing;
  const bool opens = session.dialog.open == Dialog::open;
  const bool saves_result = session.dialog.open == Dialog::save_result;
  if (ImGui::IsWindowAppearing()) {
    enter(listing, listing.folder);
    if (!opens)
      session.dialog.typed = saves_result ? name_for_result(session.workbench) : "lumascope.png";
  }

  // A download goes where the user's browser puts it, so there is only a name to ask for.
  const fs::path& outbox = session.conventions.outbox;
  const bool downloads = !opens && !outbox.empty();
  const float width = std::min(scaled(560), ImGui::GetIO().DisplaySize.x * 0.85F);
  big_text(opens          ? "Open an image, a folder or a kernel file"
           : saves_result ? "Save the result as .png, .jpg, .tif, .npy, .pfm or .exr"
                          : "Save a screenshot",
           20);
  bool accepted = !downloads && draw_entries(listing, session.dialog.typed, width);
  if (ImGui::IsWindowAppearing() || std::exchange(listing.wants_focus, false))
    ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(width);
  accepted |= ImGui::InputTextWithHint(
      "##name", downloads ? "name" : "name or path", &session.dialog.typed,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);

  std::error_code ignored;
  const fs::path path = downloads ? outbox / fs::path(session.dialog.typed).filename()
                                  : resolve(listing, session.dialog.typed);
  const bool is_folder = is_directory(path, ignored);
  if (accepted && is_folder) {
    if (!downloads) enter(listing, path);
    session.dialog.typed.clear();
    listing.wants_focus = true;
    return false;
  }
  const std::string_view obstacle = is_folder ? "" : obstacle_to(session, path);
  // Replacing a file takes a click on the button that says so; Enter is not enough.
  const bool replaces = !opens && !is_folder && obstacle.empty() && exists(path, ignored);
  if (replaces || !obstacle.empty()) listing.wants_focus = std::exchange(accepted, false);
  ImGui::BeginDisabled((!opens && is_folder) || !obstacle.empty());
  accepted |= ImGui::Button(opens       ? (is_folder ? "Open folder" : "Open")
                            : replaces  ? "Replace"
                            : downloads ? "Download"
                                        : "Save",
                            {scaled(110), 0});
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (ImGui::Button("Cancel", {scaled(110), 0})) return true;
  if (replaces) text_at_right("That file exists: click Replace.", kCaution);
  if (!obstacle.empty()) text_at_right(obstacle, kCaution);
  if (!accepted) return false;

  if (opens) session.workbench.open({path});
  if (saves_result) session.saver.save_result(path);
  if (!opens && !saves_result) session.saver.save_screenshot(path);
  return true;
}

}  // namespace lumascope::ui
