#include "worker/compile.hpp"

#include <unistd.h>

#include "core/file_stamp.hpp"
#include "core/interrupt.hpp"
#include "core/read_text.hpp"
#include "core/stopwatch.hpp"
#include "worker/dependency_files.hpp"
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

std::vector<std::string> compiler_command(const KernelSpec& spec, const DeviceInfo& device) {
  std::vector<std::string> command;
  if (spec.kind == KernelKind::cuda_file) {
    command = {find_compiler("CUDACXX", "nvcc"),
               formatted("-arch=sm_{}", device.architecture),
               "-Xcompiler=-fPIC",
               "-lineinfo",
               "-include",
               support_folder() / "prelude.cuh",
               "-x",
               "cu"};
  } else {
    command = {find_compiler("CXX", "c++"),
               "-march=native",
               "-std=c++20",
               "-fPIC",
               "-pthread",
               "-x",
               "c++"};
  }
  command.insert(command.end(), {"-O3", "-shared", fs::absolute(spec.source)});
  // Or a library among the user's flags would be taken for source too.
  if (spec.kind == KernelKind::cpp_file) command.insert(command.end(), {"-x", "none"});
  std::ranges::copy(spec.options.compiler_flags, std::back_inserter(command));
  return command;
}

/// Everything but the contents of files that decides what a build makes.
std::string recipe_of(const std::vector<std::string>& command, const KernelSpec& spec,
                      const DeviceInfo& device) {
  std::string variables;
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "LIBRARY_PATH",
                               "COMPILER_PATH", "GCC_EXEC_PREFIX", "LD_RUN_PATH", "NVCC_CCBIN",
                               "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    if (const char* value = std::getenv(variable))
      variables += formatted("\n{}={}", variable, value);
  }
  // The user's flags and variables may hold relative paths, and -march=native means this device.
  const bool may_be_relative = !spec.options.compiler_flags.empty() || !variables.empty();
  return formatted("{}\n{}\n{}\n{}{}", join(command, "\n"), change_time(command[0]), device.name,
                   may_be_relative ? fs::current_path().string() : "", variables);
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

/// The headers and libraries that a build read, and any files that the user's flags name.
Paths inputs_of(const Scratch& build, const KernelSpec& spec) {
  Paths inputs = read_compiler_rule(build / "compiled.d");
  std::ranges::copy(read_linker_rule(build / "linked.d"), std::back_inserter(inputs));
  for (const std::string& flag : spec.options.compiler_flags) {
    std::error_code no_file;
    if (fs::is_regular_file(flag, no_file)) inputs.emplace_back(flag);
  }
  return inputs;
}

/// When the flags name a second source file, the compiler writes each one's list of headers over
/// the last. The kernel's own is then lost, and such a build must never be taken from the cache.
bool includes_kernel(const Paths& inputs, const KernelSpec& spec) {
  return std::ranges::count(inputs, fs::absolute(spec.source).lexically_normal(),
                            &fs::path::lexically_normal) > 0;
}

/// If so, there is no telling which version the compiler read.
bool was_saved_during(const Scratch& build, const fs::path& file) {
  // A time far beyond the build's end is that of a file server whose clock runs ahead.
  const std::int64_t changed = change_time(file);
  return changed > change_time(build / "start") &&
         changed <= change_time(build / "so") + 1'000'000'000;
}

}  // namespace

fs::path compile(const KernelSpec& spec, const DeviceInfo& device, const std::stop_token& stop,
                 Paths& inputs) {
  const std::vector<std::string> command = compiler_command(spec, device);
  const fs::path cache = cache_folder();
  const CacheEntry entry(cache, recipe_of(command, spec, device));
  inputs = entry.last_inputs();
  if (fs::path library = entry.library_for(inputs);
      includes_kernel(inputs, spec) && CacheEntry::holds(library)) {
    return library;
  }

  for (;;) {
    const Scratch build(cache);
    std::ofstream(build / "start").put('\n');
    std::vector<std::string> whole = command;
    // -MD and not -MMD, which leaves out every header that is found through a system path.
    whole.insert(whole.end(), {"-o", build / "so", "-MD", "-MF", build / "compiled.d", "-Xlinker",
                               "--dependency-file=" + (build / "linked.d").string()});
    const bool built = run_compiler(std::move(whole), build / "log", stop);
    if (exists(build / "compiled.d")) inputs = inputs_of(build, spec);

    const std::string messages(trim(read_text(build / "log")));
    if (!built) throw KernelError("{} does not compile:\n{}", spec.source, messages);
    fs::path library = entry.library_for(inputs);
    if (std::ranges::any_of(inputs,
                            [&](const auto& file) { return was_saved_during(build, file); }))
      continue;

    if (!messages.empty()) warn(messages);
    entry.store(build / "so", library, inputs);
    return library;
  }
}

}  // namespace lumascope::worker
