#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "gfx/target.hpp"

namespace lumascope::host {

/// How a host's users press keys and get files, which the viewer's menus and dialogs must match.
struct Conventions {
  std::string_view command_key = "Ctrl";  ///< The name to show for the Ctrl of a shortcut.
  /// Where files are saved for Host::hand_over(). Empty if the user chooses a folder.
  std::filesystem::path outbox;
};

/// What has happened at a host, apart from the input that Dear ImGui has been given.
struct Events {
  bool needs_frame = false;  ///< The user does not have the current picture.
  bool closed = false;
  std::vector<std::filesystem::path> dropped;
};

/// How the next frame is to be shown.
struct Motion {
  bool vsync = true;         ///< Hold the frame loop to the display's rate.
  bool is_animated = false;  ///< The picture moves by itself, and not only the figures.
};

/// Where the viewer meets its user: a window, or a browser. It takes finished frames and gives
/// input. Only the frame loop's thread calls it.
class Host {
 public:
  /// How long poll() waits for an event when there is nothing to draw.
  static constexpr double kIdleSeconds = 0.05;

  virtual ~Host() = default;

  virtual gfx::Target& target() = 0;
  virtual Conventions conventions() const { return {}; }

  /// Between these two calls, input goes to the current Dear ImGui context.
  virtual void connect_input() = 0;
  virtual void disconnect_input() = 0;

  /// Waits until the next frame is due or, if `is_idle`, briefly for anything to happen.
  virtual Events poll(bool is_idle) = 0;
  virtual bool is_watched() const = 0;
  /// Pixels to a unit of the layout.
  virtual float scale() const = 0;
  /// Gives the target its size, and Dear ImGui the time.
  virtual void begin_frame(Motion motion) = 0;

  virtual void set_title(const std::string& title) = 0;
  /// Gets a file that was saved in the outbox to the user.
  virtual void hand_over(const std::filesystem::path& /*file*/) {}
};

}  // namespace lumascope::host
