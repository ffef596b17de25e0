#pragma once

#include "backend/workspace.hpp"

namespace lumascope {

/// Poisons a slot's output and paints the guard bands around both of its images. Waits.
void arm(Backend& backend, const Workspace& workspace, int slot = 0);

/// How many floats of the guard bands have changed since arm().
std::int64_t count_overrun(Backend& backend, const Workspace& workspace, int slot = 0);

/// All that an armed slot shows about the run that followed.
struct Audit {
  Verdict verdict;
  std::int64_t overrun = 0;

  bool passed() const { return verdict.passed() && overrun == 0; }
};

Audit audit(Backend& backend, const Workspace& workspace, const Criteria& criteria, int slot = 0);

std::string to_string(const Audit& audit);

/// Adds what one audit shows to the findings of diagnose_values().
std::vector<std::string> diagnose(const Audit& audit, Size size, std::vector<std::string> findings);

}  // namespace lumascope
