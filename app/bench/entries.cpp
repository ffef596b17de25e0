#include "bench/entries.hpp"

#include "backend/builtin_kernel.hpp"
#include "core/task.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope {

std::vector<BenchmarkEntry> open_entries(Backend& backend, const BenchPlan& plan,
                                         const Progress& progress, const std::stop_token& stop) {
  // Side by side, because a PyTorch extension takes a minute to build.
  std::vector<Task<std::unique_ptr<Kernel>>> opening;
  opening.reserve(plan.kernels.size());
  for (const KernelSpec& spec : plan.kernels) {
    opening.emplace_back([&](const std::stop_token& /*own*/) {
      return open_kernel(spec, plan.problem.formats, backend, stop);
    });
  }

  std::vector<BenchmarkEntry> entries;
  for (std::size_t i = 0; i < opening.size(); ++i) {
    BenchmarkEntry entry{plan.kernels[i].name_among(plan.kernels)};
    while (!opening[i].ready(std::chrono::milliseconds(100))) progress(0, "building " + entry.name);
    try {
      entry.kernel = opening[i].take();
    } catch (const KernelError& error) {
      entry.build_error = error.what();
    }
    entries.push_back(std::move(entry));
  }
  for (const Builtin& builtin : backend.builtins) {
    if (builtin.role == Builtin::Role::convert) continue;
    entries.push_back(
        {builtin.name, std::make_unique<BuiltinKernel>(backend, builtin), "", builtin.role});
  }
  return entries;
}

}  // namespace lumascope
