#include "worker/open_kernel.hpp"

#include "backend/builtin_kernel.hpp"
#include "worker/user_kernel.hpp"

namespace lumascope {

std::unique_ptr<Kernel> make_kernel(const KernelSpec& spec, const Formats& formats,
                                    Backend& backend, const std::stop_token& stop) {
  spec.require_runnable_on(backend.device);
  if (spec.is_file()) return std::make_unique<UserKernel>(spec, formats, backend.device, stop);
  return std::make_unique<BuiltinKernel>(backend, find_builtin(backend, spec.source, formats));
}

std::unique_ptr<Kernel> open_kernel(const KernelSpec& spec, const Formats& formats,
                                    Backend& backend, const std::stop_token& stop) {
  std::unique_ptr<Kernel> kernel = make_kernel(spec, formats, backend, stop);
  kernel->load();
  return kernel;
}

}  // namespace lumascope
