#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace lumascope::test {

/// An empty folder of a test's own, which goes with it.
class ScratchFolder {
 public:
  ScratchFolder() { create_directories(path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    remove_all(path, ignored);
  }

  std::filesystem::path write(const std::string& name, const std::string& text) const {
    std::ofstream(path / name) << text;
    return path / name;
  }

  const std::filesystem::path path = testing::TempDir() + "lumascope-" + std::to_string(getpid());
};

}  // namespace lumascope::test
