#pragma once

#include <vector>

#include "core/verdict.hpp"

namespace lumascope {

/// What a run did besides writing its result.
struct GuardReport {
  std::int64_t overrun = 0;  ///< Samples written to the guard bands.
  bool input_modified = false;

  bool operator==(const GuardReport&) const = default;
};

/// Everything that one run of a kernel is judged on.
struct Audit {
  Verdict verdict;
  GuardReport guards;

  bool passed() const { return verdict.passed() && guards == GuardReport{}; }
};

/// "PASS, largest error ...", or "FAIL, 3 floats written out of bounds".
std::string to_string(const Audit& audit, const Formats& formats);

/// Adds what one audit shows to the findings of diagnose_values().
std::vector<std::string> diagnose(const Audit& audit, Size size, const Formats& formats,
                                  std::vector<std::string> findings);

}  // namespace lumascope
