#include "ui/system_fonts.hpp"

#include <imgui_internal.h>

#include <fstream>
#include <set>

#include "core/error.hpp"
#include "io/extension.hpp"
#include "worker/toolchain.hpp"

namespace lumascope::ui {
namespace {

/// What has been tried, so that no frame waits for the same answer again.
struct Borrowed {
  std::set<std::string> files;
  std::set<unsigned> missing_blocks;  ///< Of kBlockLetters each.
} borrowed;

constexpr unsigned kBlockLetters = 1024;

/// Merges in the font that fontconfig finds best for a letter. It may lack the letter even so.
void borrow_font_for(unsigned letter) try {
  const std::optional<std::filesystem::path> matcher = worker::find_tool("fc-match");
  if (!matcher) return;
  const worker::Scratch scratch;
  const std::string pattern = formatted("sans:charset={:x}:variable=false:color=false", letter);
  if (!worker::run_tool({*matcher, "-f", "\\nfont %{variable} %{index} %{file}\\n", pattern},
                        scratch / "log", {}))
    return;

  // Dear ImGui reads plain TrueType and OpenType. Any warnings come before the answer.
  std::ifstream answer(scratch / "log");
  std::string word;
  while (answer >> word && word != "font") continue;
  ImFontConfig config;
  std::string file;
  std::getline(answer >> word >> config.FontNo >> std::ws, file);
  const std::string kind = extension_of(file);
  if (word == "True" || (kind != "ttf" && kind != "otf" && kind != "ttc") || !std::ifstream(file))
    return;
  if (!borrowed.files.insert(file).second) return;
  config.MergeMode = true;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  for (ImFont* ours : atlas.Fonts) {
    config.DstFont = ours;
    atlas.AddFontFromFileTTF(file.c_str(), 0, &config);
  }
} catch (const Error& error) {
  warn(formatted("cannot look for a font: {}", error.what()));
}

bool can_draw(unsigned letter) {
  const auto has = [&] { return ImGui::GetFont()->IsGlyphInFont(static_cast<ImWchar>(letter)); };
  // Dear ImGui gives this in place of broken text, and of any letter beyond its 16 bits.
  if (letter < 0x80 || letter == IM_UNICODE_CODEPOINT_INVALID || has()) return true;
  if (borrowed.missing_blocks.contains(letter / kBlockLetters)) return false;
  borrow_font_for(letter);
  if (!has()) borrowed.missing_blocks.insert(letter / kBlockLetters);
  return has();
}

}  // namespace

std::string drawable(std::string_view words) {
  std::string shown;
  while (!words.empty()) {
    unsigned letter = 0;
    const int bytes =
        std::max(1, ImTextCharFromUtf8(&letter, words.data(), words.data() + words.size()));
    shown += can_draw(letter) ? std::string(words.substr(0, bytes)) : formatted("‹{:04X}›", letter);
    words.remove_prefix(bytes);
  }
  return shown;
}

void forget_system_fonts() {
  borrowed = {};
}

}  // namespace lumascope::ui
