#pragma once

#include <stop_token>

#include "backend/kernel_spec.hpp"
#include "worker/kernel_cache.hpp"

namespace lumascope::worker {

/// The shared library built from a .cu or .cpp file. It comes from the cache if the compiler, its
/// flags and every file that went into it are unchanged. Throws KernelError with the compiler's
/// messages. `inputs` gets those files, as far as they are known, even on failure.
std::filesystem::path compile(const KernelSpec& spec, const DeviceInfo& device,
                              const std::stop_token& stop, Paths& inputs);

}  // namespace lumascope::worker
