#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "host/browser/link.hpp"
#include "host/browser/picture_encoder.hpp"

namespace lumascope::host {

/// Sends one browser tab its pictures and news, from a thread of its own. Only the newest of each
/// waits to be sent, so a slow tab misses frames, and holds up nobody.
///
/// A message is a line of words and then a body; page/page.js lists the kinds.
class Tab {
 public:
  /// `send` may block. It returns false once the connection has gone.
  explicit Tab(std::function<bool(const std::string&)> send);

  /// Unless the frame `is_lively`, only figures are moving, and it may wait to save bandwidth.
  void show(gfx::ReadBackTarget::Frame frame, bool is_lively);
  /// The tab is out of sight. It gets a whole picture when it is next shown one.
  void hide();
  /// Replaces any unsent message with the same `heading`.
  void tell(const std::string& heading, std::string body);
  void acknowledge();

 private:
  using Lock = std::unique_lock<std::mutex>;

  void run(const std::stop_token& stop);
  bool is_frame_due() const;
  std::string next_message(Lock& lock);
  std::string encode_picture(gfx::ReadBackTarget::Frame frame, std::size_t budget);

  std::function<bool(const std::string&)> send_;

  // Only the thread uses these.
  PictureEncoder encoder_;
  Stopwatch since_changes_;
  double quiet_seconds_ =
      0;  ///< How long the last changes must be followed by none but lively ones.

  std::mutex mutex_;
  std::condition_variable_any woken_;
  Link link_;
  std::map<std::string, std::string> news_;
  gfx::ReadBackTarget::Frame frame_;
  bool is_lively_ = false;
  bool was_hidden_ = false;

  std::jthread thread_;
};

}  // namespace lumascope::host
