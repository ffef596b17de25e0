#pragma once

// How every mode finds out what a kernel did.

#include "engine/guards.hpp"
#include "engine/source.hpp"

namespace lumascope {

/// What a run did besides writing its result.
struct Damage {
  std::int64_t overrun = 0;  ///< Floats written to the guard bands.
  bool input_modified = false;

  bool operator==(const Damage&) const = default;
};

struct Audit {
  Verdict verdict;
  Damage damage;

  bool passed() const { return verdict.passed() && damage == Damage{}; }
};

/// Gives a slot the source as its input, arms it and calls `run`. Afterwards the input is the
/// source again, so that the kernel is held to what it was given.
Damage watch_run(Backend& backend, const Workspace& workspace, int slot, const Source& source,
                 const std::function<void()>& run);

/// The same, with the verdict on the slot's result.
Audit audit_run(Backend& backend, const Workspace& workspace, int slot, const Source& source,
                const Criteria& criteria, const std::function<void()>& run);

std::string to_string(const Audit& audit);

/// Adds what one audit shows to the findings of diagnose_values().
std::vector<std::string> diagnose(const Audit& audit, Size size, std::vector<std::string> findings);

}  // namespace lumascope
