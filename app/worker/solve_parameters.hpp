#pragma once

#include <stop_token>

#include "backend/kernel_spec.hpp"

namespace lumascope::worker {

/// The types of the parameters of a file's `solve` as the compiler sees them, through any macros
/// and typedefs. Empty if it cannot say.
std::vector<std::string> solve_parameters(const KernelSpec& spec, const DeviceInfo& device,
                                          const std::stop_token& stop);

}  // namespace lumascope::worker
