#include "worker/open_kernel.hpp"

#include "backend/builtin_kernel.hpp"
#include "worker/user_kernel.hpp"

namespace lumascope {

bool is_bare_kernel(const KernelSpec& spec) {
  return spec.kind == KernelKind::cuda_file && worker::read_kernel_file(spec)->is_bare();
}

std::optional<infer::Reading> reading_of(const KernelSpec& spec) {
  if (spec.kind != KernelKind::cuda_file) return std::nullopt;
  const auto file = worker::read_kernel_file(spec);
  return file->is_bare() ? std::optional(file->read()) : std::nullopt;
}

std::optional<Formats> formats_stated_in(const KernelSpec& spec) {
  const auto file = worker::read_kernel_file(spec);
  return file ? file->stated_formats() : std::nullopt;
}

std::shared_ptr<worker::Worker> start_worker(const KernelSpec& spec, const DeviceInfo& device) {
  auto started = std::make_shared<worker::Worker>(spec, device);
  try {
    started->start();
  } catch (const KernelError&) {  // NOLINT(bugprone-empty-catch)
    // The first kernel that is given it tries again, and reports why it cannot start.
  }
  return started;
}

std::unique_ptr<Kernel> make_kernel(const KernelSpec& spec, const Formats& formats,
                                    Backend& backend, const std::stop_token& stop,
                                    std::shared_ptr<worker::Worker> worker) {
  spec.require_runnable_on(backend.device);
  if (spec.is_file())
    return std::make_unique<UserKernel>(spec, formats, backend.device, stop, std::move(worker));
  return std::make_unique<BuiltinKernel>(backend, find_builtin(backend, spec.source, formats));
}

std::unique_ptr<Kernel> open_kernel(const KernelSpec& spec, const Formats& formats,
                                    Backend& backend, const std::stop_token& stop,
                                    std::shared_ptr<worker::Worker> worker) {
  std::unique_ptr<Kernel> kernel = make_kernel(spec, formats, backend, stop, std::move(worker));
  kernel->load();
  return kernel;
}

}  // namespace lumascope
