#include "engine/file_watch.hpp"

#include <utility>

#include "worker/file_stamp.hpp"

namespace lumascope {

void FileWatch::watch(const std::vector<std::filesystem::path>& files) {
  std::map<std::filesystem::path, std::int64_t> times;
  for (const auto& file : files) {
    const auto known = change_times_.find(file);
    times[file] = known == change_times_.end() ? change_time(file) : known->second;
  }
  change_times_ = std::move(times);
}

bool FileWatch::saved() {
  if (since_look_.seconds() < 0.04) return false;
  since_look_ = {};
  bool changed = false;
  for (auto& [file, known] : change_times_) {
    // A file that is missing is in the middle of being replaced.
    const std::int64_t now = change_time(file);
    if (now != 0) changed |= std::exchange(known, now) != now;
  }
  return std::exchange(unsettled_, changed) && !changed;
}

}  // namespace lumascope
