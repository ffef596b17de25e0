#pragma once

#include <stop_token>

#include "worker/kernel_file.hpp"

namespace lumascope::worker {

/// The shared library built from a .cu or .cpp file, from the cache if the compiler, flags, source
/// and included headers are unchanged. Throws KernelError with the compiler's messages.
/// `sources` gets the files that went into it, as far as they are known, even on failure.
std::filesystem::path compile(const std::filesystem::path& file, const WorkerOptions& options,
                              const DeviceInfo& device, const std::stop_token& stop,
                              std::vector<std::filesystem::path>& sources);

}  // namespace lumascope::worker
