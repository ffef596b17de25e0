#pragma once

#include <filesystem>
#include <string_view>

#include "core/stopwatch.hpp"

namespace lumascope::cli {

/// Writes a result to stdout. Throws InputError if that fails, as it does on a closed pipe.
void print(std::string_view text);

/// Prints `text`, and writes `json` where --json says; with "-" the JSON alone goes to stdout.
void deliver(std::string_view text, std::string_view json, const std::filesystem::path& json_file);

/// One line on stderr, if that is a terminal. It is erased at the end.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void operator()(double share, std::string_view step);
  /// Call this before printing anything else.
  void erase();

 private:
  bool shown_ = false;
  Stopwatch since_shown_;
};

}  // namespace lumascope::cli
