#pragma once

#include "backend/workspace.hpp"

namespace lumascope {

/// Poisons a slot's output and paints the guard bands around both of its images. Waits.
void arm(Backend& backend, const Workspace& workspace, int slot = 0);

/// How many floats of the guard bands have changed since arm().
std::int64_t count_overrun(Backend& backend, const Workspace& workspace, int slot = 0);

}  // namespace lumascope
