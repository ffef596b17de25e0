#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/stopwatch.hpp"

namespace lumascope::ui {

/// Messages for the user, shown over the canvas and printed to stderr.
class Notices {
 public:
  /// One message.
  struct Notice {
    std::string text;
    bool is_error = false;  ///< It stays until dismissed.
    Stopwatch age;
  };

  /// If `unread`, nobody is there to read them, and attempt() lets every error through.
  explicit Notices(bool unread) : unread_(unread) {}

  const std::vector<Notice>& all() const { return notices_; }
  void inform(const std::string& text) { add(text, false); }
  void complain(const std::string& text) { add(text, true); }
  void dismiss() { notices_.clear(); }
  void dismiss_errors();
  /// Takes back a message that is no longer true.
  void withdraw(const std::string& text);

  /// Runs `action`. An error that the viewer can outlive becomes a complaint.
  void attempt(const std::function<void()>& action);

  /// Drops old information. True if the list has changed since the last call.
  bool poll();

 private:
  void add(const std::string& text, bool is_error);

  bool unread_;
  std::vector<Notice> notices_;
  bool added_ = false;
};

}  // namespace lumascope::ui
