#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lumascope::ui {

/// Where the file dialog is, and what it offers there.
struct FolderListing {
  std::filesystem::path folder = ".";
  /// "../", the folders with a slash after each, then the images and kernel files. None is hidden.
  std::vector<std::string> entries;
  std::string problem;

  static FolderListing of(const std::filesystem::path& folder);

  /// What a name or path that is typed here stands for.
  std::filesystem::path resolve(const std::string& typed) const;
  /// What Tab adds to `typed`: as much as all the entries that could be meant have in common.
  std::string completion_of(const std::string& typed) const;
};

}  // namespace lumascope::ui
