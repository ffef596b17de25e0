#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "backend/backend.hpp"

namespace lumascope {

enum class KernelLanguage { cuda, cpp, python };

/// How users' kernels are built and run.
struct WorkerOptions {
  std::vector<std::string> compiler_flags;
  std::string python = "python3";
  double timeout_seconds = 10;
};

/// By extension. Anything else given to --kernel is the name of a built-in kernel.
bool is_kernel_file(const std::filesystem::path& name);

/// A kernel's name in a report: without its folder, unless another of `all` would then look alike.
std::string short_name(const std::filesystem::path& kernel, const std::vector<std::string>& all);

/// Throws InputError unless `file` is a kernel file that exists.
KernelLanguage language_of(const std::filesystem::path& file);

/// The back end that a kernel file needs, or `automatic` if it runs on either.
BackendKind backend_for(const std::filesystem::path& file);

/// Throws InputError unless `file` is a kernel file for this device.
void require_runnable(const std::filesystem::path& file, const DeviceInfo& device);

/// Where built kernels are kept, under the XDG cache folder. It is created if need be.
std::filesystem::path kernel_cache_folder();

/// Throws InputError if the file cannot be read.
std::string read_source(const std::filesystem::path& file);

}  // namespace lumascope
