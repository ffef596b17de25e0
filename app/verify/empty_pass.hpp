#pragma once

#include "kernel/kernel.hpp"
#include "verify/audit.hpp"

namespace lumascope {

/// What a kernel's runs have shown of the values of one output.
class PassEvidence {
 public:
  PassEvidence() = default;
  /// Of a single run.
  PassEvidence(const Job& job, const Audit& audit) { add(job, audit); }

  /// The job must have the run's size.
  void add(const Job& job, const Audit& audit);

  /// Why runs that have all passed prove nothing, if that is so: a border has left no pixel to
  /// judge, or the tolerance is nearly as large as the values themselves.
  std::optional<Error> why_empty(const Job& job) const;

  /// The same for runs on the user's own pictures, and for each of the job's outputs. A flat or a
  /// dark picture gives small values with any kernel, so a run on noise has the last word.
  std::optional<Error> why_empty_on_noise_too(Backend& backend, Kernel& kernel,
                                              const Job& job) const;

 private:
  bool has_run_ = false;
  bool has_judged_pixel_ = false;
  float largest_error_ = 0;
  float largest_value_ = 0;
};

}  // namespace lumascope
