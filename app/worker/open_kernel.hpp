#pragma once

#include <stop_token>

#include "backend/backend.hpp"
#include "backend/kernel.hpp"

namespace lumascope {

/// The kernel that a spec names, not yet loaded. Throws InputError if there is none for this back
/// end and these formats. A request through `stop` makes a call in progress throw Interrupted.
std::unique_ptr<Kernel> make_kernel(const KernelSpec& spec, const Formats& formats,
                                    Backend& backend, const std::stop_token& stop = {});

/// The same, built and loaded.
std::unique_ptr<Kernel> open_kernel(const KernelSpec& spec, const Formats& formats,
                                    Backend& backend, const std::stop_token& stop = {});

}  // namespace lumascope
