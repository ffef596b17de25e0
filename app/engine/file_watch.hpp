#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "core/stopwatch.hpp"

namespace lumascope {

/// Notices saves by looking, which also works for editors that rename and on network file systems.
class FileWatch {
 public:
  /// Watches these files from now on. One that was watched already keeps any unreported change.
  void watch(const std::vector<std::filesystem::path>& files);

  /// True once for each save, when the files have held still since the last look.
  bool saved();

 private:
  std::map<std::filesystem::path, std::int64_t> change_times_;
  bool unsettled_ = false;
  Stopwatch since_look_;
};

}  // namespace lumascope
