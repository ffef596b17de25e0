#include "worker/compile.hpp"

#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "core/interrupt.hpp"
#include "core/stopwatch.hpp"
#include "worker/file_stamp.hpp"
#include "worker/process.hpp"

namespace lumascope::worker {
namespace {

namespace fs = std::filesystem;

constexpr int kPatienceSeconds = 600;

/// In order: the user's variable, the toolchain of a source checkout, PATH, the CUDA default.
fs::path find_compiler(const char* variable, const char* name) {
  const char* chosen = std::getenv(variable);
  const fs::path program = chosen != nullptr && *chosen != '\0' ? chosen : name;
  const char* path = std::getenv("PATH");
  std::istringstream folders(formatted("{}:{}:/usr/local/cuda/bin",
                                       (support_folder() / "toolchain").string(),
                                       path == nullptr ? "" : path));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path found = folder / program;
    // The folder is resolved but not the name, which tells wrappers such as ccache what to be.
    if (access(found.c_str(), X_OK) == 0) {
      return canonical(absolute(found).parent_path()) / found.filename();
    }
  }
  throw KernelError("cannot find the compiler {}: install it, or set {} to its path",
                    program.string(), variable);
}

std::vector<std::string> compiler_command(const fs::path& file, const WorkerOptions& options,
                                          const DeviceInfo& device) {
  std::vector<std::string> command;
  if (language_of(file) == KernelLanguage::cuda) {
    command = {find_compiler("CUDACXX", "nvcc"),
               formatted("-arch=sm_{}", device.architecture),
               "-Xcompiler=-fPIC",
               "-lineinfo",
               "-include",
               support_folder() / "prelude.cuh",
               "-x",
               "cu"};
  } else {
    command = {find_compiler("CXX", "c++"), "-march=native", "-std=c++20", "-fPIC", "-pthread"};
  }
  command.insert(command.end(), {"-O3", "-shared", absolute(file)});
  command.insert(command.end(), options.compiler_flags.begin(), options.compiler_flags.end());
  return command;
}

/// The prerequisites in a Makefile rule as compilers write it.
std::vector<fs::path> read_dependencies(const fs::path& file) {
  std::vector<fs::path> files;
  std::ifstream rule(file);
  bool after_target = false;
  for (std::string word, more; rule >> word;) {
    while (word.size() > 1 && word.ends_with('\\') && rule >> more) {
      word.back() = ' ';
      word += more;
    }
    for (const std::string_view escape : {"\\#", "$$"}) {
      for (auto at = word.find(escape); at != std::string::npos; at = word.find(escape, at + 1)) {
        word.erase(at, 1);
      }
    }
    if (after_target && word != "\\") files.emplace_back(word);
    after_target |= word.ends_with(':');
  }
  return files;
}

std::string digest(const std::string& text) {
  return formatted("{:016x}", std::hash<std::string>{}(text));
}

std::string digest_of_contents(const std::vector<fs::path>& files) {
  std::string digests;
  for (const fs::path& file : files)
    digests += change_time(file) == 0 ? "-" : digest(read_source(file));
  return digest(digests);
}

/// A folder for one build's files, so that builds of one kernel can run side by side.
class Scratch {
 public:
  explicit Scratch(const fs::path& parent) : path_(parent / "build-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) {
      throw KernelError("cannot write in {}: {}", parent.string(), std::strerror(errno));
    }
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  fs::path operator/(const char* name) const { return fs::path(path_) / name; }

 private:
  std::string path_;
};

/// Runs the compiler under the worker, which ends it if we die.
bool run_compiler(std::vector<std::string> command, const fs::path& log,
                  const std::stop_token& stop) {
  command.insert(command.begin(), {support_folder() / "worker", "supervise"});
  const Process compiler(std::move(command), log);
  for (const Stopwatch running; running.seconds() < kPatienceSeconds;) {
    if (const auto ending = compiler.ending()) return ending->success;
    throw_if_stopped(stop);
    std::array<std::byte, 1> never{};
    compiler.receive(never);
  }
  throw KernelError("the compiler was still running after {} s", kPatienceSeconds);
}

}  // namespace

fs::path compile(const fs::path& file, const WorkerOptions& options, const DeviceInfo& device,
                 const std::stop_token& stop, std::vector<fs::path>& sources) {
  // The recipe names the list of headers that its last build read; their contents name the library.
  const std::vector<std::string> command = compiler_command(file, options, device);
  const std::string recipe =
      digest(formatted("{}\n{}\n{}\n{}", join(command, "\n"), change_time(command[0]), device.name,
                       options.compiler_flags.empty() ? "" : fs::current_path().string()));
  const fs::path cache = kernel_cache_folder();
  const fs::path dependencies = cache / (recipe + ".d");
  const auto library = [&] { return cache / (recipe + digest_of_contents(sources) + ".so"); };
  // False if the rule is another source's among the flags: compilers keep only the last one's.
  const auto read_sources = [&](const fs::path& rule) {
    sources = read_dependencies(rule);
    const bool is_whole = std::ranges::count(sources, absolute(file).lexically_normal(),
                                             &fs::path::lexically_normal) > 0;
    std::ranges::copy_if(options.compiler_flags, std::back_inserter(sources),
                         [](const std::string& flag) {
                           std::error_code no_file;
                           return fs::is_regular_file(flag, no_file);
                         });
    return is_whole;
  };
  if (read_sources(dependencies) && exists(library())) return library();

  for (;;) {
    const Scratch scratch(cache);
    std::ofstream(scratch / "start").put('\n');
    std::vector<std::string> build = command;
    build.insert(build.end(), {"-o", scratch / "so", "-MMD", "-MF", scratch / "d"});
    const bool built = run_compiler(std::move(build), scratch / "log", stop);
    if (exists(scratch / "d")) read_sources(scratch / "d");

    const std::string messages(trim(read_source(scratch / "log")));
    if (!built) throw KernelError("{} does not compile:\n{}", file.string(), messages);
    // If a file was saved meanwhile, there is no telling which version the compiler read.
    const fs::path result = library();
    const auto is_newer = [&](const fs::path& source) {
      return change_time(source) > change_time(scratch / "start") &&
             change_time(source) <= change_time(scratch / "so") + 1'000'000'000;
    };
    if (std::ranges::any_of(sources, is_newer)) continue;

    if (!messages.empty()) warn(messages);
    fs::rename(scratch / "so", result);
    fs::rename(scratch / "d", dependencies);
    return result;
  }
}

}  // namespace lumascope::worker
