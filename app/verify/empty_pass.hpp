#pragma once

#include "verify/audit.hpp"

namespace lumascope {

/// What a kernel's runs have shown of its values. They are judged together, since one dark picture
/// looks like a mask.
class PassEvidence {
 public:
  /// The job must have the run's size.
  void add(const Job& job, const Audit& audit);

  /// Why runs that have all passed prove nothing, if that is so: a border has left no pixel to
  /// judge, or the tolerance is as large as the values themselves.
  std::optional<Error> why_empty(const Job& job) const;

 private:
  bool has_run_ = false;
  bool has_judged_pixel_ = false;
  float largest_error_ = 0;
  float largest_value_ = 0;
};

/// The same of a single run that has passed.
std::optional<Error> why_pass_is_empty(const Job& job, const Audit& audit);

}  // namespace lumascope
