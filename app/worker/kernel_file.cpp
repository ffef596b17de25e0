#include "worker/kernel_file.hpp"

#include <cstring>
#include <fstream>
#include <sstream>

#include "core/xdg.hpp"

namespace lumascope {
namespace {

constexpr Named<KernelLanguage> kExtensions[] = {
    {".cu", KernelLanguage::cuda}, {".cpp", KernelLanguage::cpp}, {".py", KernelLanguage::python}};

std::string extension_of(const std::filesystem::path& file) {
  std::string extension = file.extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(letter & 0xFF));
  return extension;
}

}  // namespace

bool is_kernel_file(const std::filesystem::path& name) {
  return std::ranges::count(kExtensions, extension_of(name), &Named<KernelLanguage>::name) > 0;
}

std::string short_name(const std::filesystem::path& kernel, const std::vector<std::string>& all) {
  const auto is_namesake = [&](const std::filesystem::path& other) {
    return other != kernel && other.filename() == kernel.filename();
  };
  return std::ranges::any_of(all, is_namesake) ? kernel : kernel.filename();
}

KernelLanguage language_of(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!is_regular_file(file, ignored)) throw InputError("{}: no such kernel file", file.string());
  return parse_name(kExtensions, extension_of(file), "kind of kernel file");
}

BackendKind backend_for(const std::filesystem::path& file) {
  const KernelLanguage language = language_of(file);
  if (language == KernelLanguage::python) return BackendKind::automatic;
  return language == KernelLanguage::cuda ? BackendKind::cuda : BackendKind::cpu;
}

void require_runnable(const std::filesystem::path& file, const DeviceInfo& device) {
  const BackendKind needed = backend_for(file);
  if (needed != BackendKind::automatic && needed != device.backend) {
    throw InputError("{} needs the {} back end, but {} is in use", file.string(),
                     name_of(kBackendKinds, needed), name_of(kBackendKinds, device.backend));
  }
}

std::filesystem::path kernel_cache_folder() {
  const auto folder = xdg_folder("XDG_CACHE_HOME", ".cache") / "kernels";
  std::error_code error;
  create_directories(folder, error);
  if (error) {
    throw KernelError("cannot make {}: {}. Point XDG_CACHE_HOME at a folder that can be written",
                      folder.string(), error.message());
  }
  return folder;
}

std::string read_source(const std::filesystem::path& file) {
  const std::ifstream stream(file);
  if (!stream) throw InputError("{}: {}", file.string(), std::strerror(errno));
  return (std::ostringstream() << stream.rdbuf()).str();
}

}  // namespace lumascope
