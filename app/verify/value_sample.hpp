#pragma once

#include "verify/run_checker.hpp"

namespace lumascope {

/// Runs a kernel on noise, and says in sentences how its values depart from what the problem asks
/// for. Throws KernelError if the kernel does.
std::vector<std::string> probe_values(Backend& backend, Kernel& kernel, const Problem& problem);

}  // namespace lumascope
