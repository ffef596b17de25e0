#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace lumascope::worker {

/// In order: the toolchain of a source checkout, PATH, and CUDA's usual folder.
std::optional<std::filesystem::path> find_tool(const std::filesystem::path& program);

/// What the environment variable names, or else `name`. Throws KernelError if it is not found.
std::filesystem::path find_compiler(const char* variable, const char* name);

/// Runs it under a worker, which ends it if we die. What it prints goes to `log`. True on success.
bool run_tool(std::vector<std::string> command, const std::filesystem::path& log,
              const std::stop_token& stop);

/// A folder in the cache for one job's files, so that jobs can run side by side.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path operator/(const char* name) const {
    return std::filesystem::path(path_) / name;
  }

 private:
  std::string path_;
};

}  // namespace lumascope::worker
