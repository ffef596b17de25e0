#pragma once

#include "core/progress.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope {

/// A kernel that is built and loaded, or why it could not be.
struct OpenedKernel {
  std::string name;                ///< Enough to tell its file from the others.
  std::unique_ptr<Kernel> kernel;  ///< Null after an error.
  std::string build_error;
  KernelProfile profile;
};

/// Builds them side by side, since a PyTorch extension takes a minute and a sweep has dozens of
/// builds. The variants of one file share a process.
std::vector<OpenedKernel> open_many(const std::vector<KernelSpec>& specs, const Formats& formats,
                                    Backend& backend, const Progress& progress,
                                    const std::stop_token& stop = {});

}  // namespace lumascope
