#pragma once

#include <filesystem>
#include <map>

#include "ui/notices.hpp"

namespace lumascope::ui {

/// Tells the user when an open file has been deleted or moved, since the picture does not change.
class DeletionWatch {
 public:
  /// For every frame; it looks only now and then. Empty paths are passed over.
  void poll(std::initializer_list<std::filesystem::path> open_files, Notices& notices);
  /// Tells again of any file that is still missing, when the notices have been cleared.
  void start_over() { looks_missing_.clear(); }

 private:
  Stopwatch since_look_;
  std::map<std::filesystem::path, int> looks_missing_;
};

}  // namespace lumascope::ui
