#include "host/browser/page_input.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace lumascope::host {
namespace {

using Kind = PageInput::Kind;

/// How one kind of message is written.
struct Syntax {
  std::string_view word;
  Kind kind;
  int numbers;
};
constexpr Syntax kSyntax[] = {{"ack", Kind::ack, 0},       {"size", Kind::size, 3},
                              {"hidden", Kind::hidden, 0}, {"move", Kind::move, 2},
                              {"leave", Kind::leave, 0},   {"button", Kind::button, 2},
                              {"wheel", Kind::wheel, 2},   {"key", Kind::key, 3},
                              {"text", Kind::text, 0},     {"blur", Kind::blur, 0}};

constexpr float kLargestNumber = 1e6;
constexpr float kMostNotches = 30;
constexpr int kMouseButtons = 3;

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

/// Calls `visit` with each key of the keyboard. Dear ImGui's later keys are gamepads' and mice's.
void for_each_key(auto visit) {
  for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_GamepadStart; ++key) {
    visit(static_cast<ImGuiKey>(key));
  }
}

void set_modifiers(ImGuiIO& io, bool ctrl, bool shift) {
  io.AddKeyEvent(ImGuiMod_Ctrl, ctrl);
  io.AddKeyEvent(ImGuiMod_Shift, shift);
}

void set_button(ImGuiIO& io, int button, bool is_down) {
  if (button < 0 || button >= kMouseButtons) return;
  // A network delivers events in bursts. Dear ImGui would take a drag's last move and its release
  // in one frame, and lose the move, but it keeps them apart for a touch screen.
  io.AddMouseSourceEvent(ImGuiMouseSource_TouchScreen);
  io.AddMouseButtonEvent(button, is_down);
  io.AddMouseSourceEvent(ImGuiMouseSource_Mouse);
}

}  // namespace

std::optional<PageInput> parse_page_input(std::string_view message) {
  const Syntax* syntax = std::ranges::find(kSyntax, take_word(message), &Syntax::word);
  if (syntax == std::end(kSyntax)) return std::nullopt;
  PageInput input{syntax->kind};
  for (int i = 0; i < syntax->numbers; ++i) {
    const std::optional<float> number = parse_number<float>(take_word(message));
    if (!number || !(std::abs(*number) <= kLargestNumber)) return std::nullopt;
    input.numbers[i] = *number;
  }
  input.text = message;
  return input;
}

void give_to_imgui(const PageInput& input) {
  ImGuiIO& io = ImGui::GetIO();
  const std::array<float, 3>& n = input.numbers;
  switch (input.kind) {
    case Kind::move: return io.AddMousePosEvent(n[0], n[1]);
    case Kind::leave: return io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
    case Kind::button: return set_button(io, static_cast<int>(n[0]), n[1] != 0);
    case Kind::wheel:
      return io.AddMouseWheelEvent(std::clamp(n[0], -kMostNotches, kMostNotches),
                                   std::clamp(n[1], -kMostNotches, kMostNotches));
    case Kind::key:
      set_modifiers(io, n[1] != 0, n[2] != 0);
      return for_each_key([&](ImGuiKey key) {
        if (input.text == ImGui::GetKeyName(key)) io.AddKeyEvent(key, n[0] != 0);
      });
    case Kind::text:
      // A text field ignores characters while Ctrl is down, as it is during a paste.
      io.AddKeyEvent(ImGuiMod_Ctrl, false);
      return io.AddInputCharactersUTF8(input.text.c_str());
    case Kind::blur:
      set_modifiers(io, false, false);
      for (int button = 0; button < kMouseButtons; ++button) io.AddMouseButtonEvent(button, false);
      return for_each_key([&](ImGuiKey key) { io.AddKeyEvent(key, false); });
    case Kind::ack:
    case Kind::size:
    case Kind::hidden: return;
  }
}

}  // namespace lumascope::host
