#pragma once

#include <stop_token>

#include "backend/backend.hpp"
#include "backend/kernel.hpp"
#include "infer/reading.hpp"

namespace lumascope {

namespace worker {
class Worker;
}

/// Whether it is a .cu file whose `__global__` function we launch ourselves.
bool is_bare_kernel(const KernelSpec& spec);

/// How a bare `__global__` function would be launched, and the problem that it solves. Nothing for
/// any other kernel. It needs neither a device nor a compiler. Throws InputError, which names the
/// flag to give, if the file leaves that open.
std::optional<infer::Reading> reading_of(const KernelSpec& spec);

/// The formats that a .cu or .cpp file names in a `// lumascope:` comment, if it does.
std::optional<Formats> formats_stated_in(const KernelSpec& spec);

/// A process for kernel files like this one. It starts at once, to be warm by the time it is
/// needed.
std::shared_ptr<worker::Worker> start_worker(const KernelSpec& spec, const DeviceInfo& device);

/// The kernel that a spec names, not yet loaded. Throws InputError if there is none for this back
/// end and these formats. A request through `stop` makes a call in progress throw Interrupted.
std::unique_ptr<Kernel> make_kernel(const KernelSpec& spec, const Formats& formats,
                                    Backend& backend, const std::stop_token& stop = {},
                                    std::shared_ptr<worker::Worker> worker = {});

/// The same, built and loaded.
std::unique_ptr<Kernel> open_kernel(const KernelSpec& spec, const Formats& formats,
                                    Backend& backend, const std::stop_token& stop = {},
                                    std::shared_ptr<worker::Worker> worker = {});

}  // namespace lumascope
