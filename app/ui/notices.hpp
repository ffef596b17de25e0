#pragma once

#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace lumascope::ui {

/// Messages for the user, shown over the canvas and printed to stderr.
class Notices {
 public:
  struct Notice {
    std::string text;
    bool is_error = false;  ///< It stays until dismissed.
    Stopwatch age;
  };

  const std::vector<Notice>& all() const { return notices_; }
  void inform(const std::string& text) { add(text, false); }
  void complain(const std::string& text) { add(text, true); }
  void dismiss() { notices_.clear(); }
  void dismiss_errors() {
    std::erase_if(notices_, [](const Notice& n) { return n.is_error; });
  }

  /// Drops old information. True if the list has changed since the last call.
  bool poll() {
    const auto expired = [](const Notice& n) { return !n.is_error && n.age.seconds() > 8; };
    const bool dropped = std::erase_if(notices_, expired) > 0;
    return std::exchange(added_, false) || dropped;
  }

 private:
  void add(const std::string& text, bool is_error) {
    warn(text);
    std::erase_if(notices_, [&](const Notice& n) { return n.text == text; });
    if (notices_.size() == 4) notices_.erase(notices_.begin());
    notices_.push_back({text, is_error});
    added_ = true;
  }

  std::vector<Notice> notices_;
  bool added_ = false;
};

}  // namespace lumascope::ui
