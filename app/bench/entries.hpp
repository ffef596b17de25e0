#pragma once

#include "bench/benchmark.hpp"

namespace lumascope {

/// A kernel that takes part in a benchmark, or one of the passes that measure memory beside them.
struct BenchmarkEntry {
  std::string name;
  std::unique_ptr<Kernel> kernel;  ///< Null if it did not build.
  std::string build_error;
  Builtin::Role role = Builtin::Role::convert;

  bool converts() const { return role == Builtin::Role::convert; }
  bool has_own_process() const { return kernel && kernel->has_own_process(); }
};

/// Builds and loads the plan's kernels, and adds the back end's memory passes after them.
std::vector<BenchmarkEntry> open_entries(Backend& backend, const BenchPlan& plan,
                                         const Progress& progress, const std::stop_token& stop);

}  // namespace lumascope
