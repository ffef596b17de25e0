#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace lumascope::host {

/// One message from a page: a word, some numbers and perhaps a text, with a space between each.
struct PageInput {
  enum class Kind {
    ack,     ///< The oldest message has been shown.
    size,    ///< WIDTH HEIGHT RATIO: the tab is in sight, and wants frames of this many pixels.
    hidden,  ///< The tab is out of sight.
    move,    ///< X Y, in the frame's pixels.
    leave,   ///< The mouse has left the page.
    button,  ///< NUMBER DOWN, where left, right and middle are 0, 1 and 2.
    wheel,   ///< X Y, in notches.
    key,     ///< DOWN CTRL SHIFT NAME, with Dear ImGui's name for the key.
    text,    ///< TEXT, typed or pasted.
    blur,    ///< Every key and button is up.
  };

  Kind kind = Kind::blur;
  std::array<float, 3> numbers{};
  std::string text;
};

/// Nothing if the message is not one of those.
std::optional<PageInput> parse_page_input(std::string_view message);

/// Queues the mouse's and the keyboard's events in the current Dear ImGui context.
void give_to_imgui(const PageInput& input);

}  // namespace lumascope::host
