#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace lumascope::worker {

/// In order: the toolchain of a source checkout, PATH, and CUDA's usual folder.
std::optional<std::filesystem::path> find_tool(const std::filesystem::path& program);

/// The command in the environment variable, such as "ccache g++", or else `name`. Words that name
/// programs become their paths. Throws KernelError if the first is not found.
std::vector<std::string> find_compiler(const char* variable, const char* name);

/// Runs it under a worker, which ends it if we die. What it prints goes to `log`. True on success.
/// Its temporary files go beside `log`, since it cannot remove them itself when it is killed.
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
