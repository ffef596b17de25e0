#include "bench/entries.hpp"

#include <set>

#include "backend/builtin_kernel.hpp"

namespace lumascope {

std::vector<BenchmarkEntry> open_entries(Backend& backend, const BenchPlan& plan,
                                         const Progress& progress, const std::stop_token& stop) {
  const Formats& formats = plan.problem.formats;
  std::vector<BenchmarkEntry> entries;
  for (OpenedKernel& opened : open_many(plan.kernels, formats, backend, progress, stop)) {
    const Problem problem = opened.profile.own_problem.value_or(plan.problem);
    entries.push_back({std::move(opened), problem});
  }
  const auto add = [&](const Builtin& builtin) {
    entries.push_back({{builtin.name, std::make_unique<BuiltinKernel>(backend, builtin)},
                       plan.problem,
                       builtin.role});
  };
  if (plan.problem.reference) {
    add(find_yardstick(backend, plan.problem));
    return entries;
  }
  if (std::ranges::any_of(plan.kernels, &KernelSpec::is_file) &&
      std::ranges::count(plan.kernels, KernelSpec{}) == 0) {
    add(find_yardstick(backend, plan.problem));
    entries.back().is_yardstick = true;
  }
  for (const Builtin& builtin : backend.builtins) {
    if (builtin.role != Builtin::Role::convert && builtin.role != Builtin::Role::same_bytes)
      add(builtin);
  }
  return entries;
}

int count_processes(const std::vector<BenchmarkEntry>& entries) {
  int count = 0;
  std::set<std::string> swept;
  for (const BenchmarkEntry& entry : entries) {
    if (entry.has_own_process() &&
        (entry.profile.parameters.empty() || swept.insert(entry.name).second))
      ++count;
  }
  return count;
}

}  // namespace lumascope
