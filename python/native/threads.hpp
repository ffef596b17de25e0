#pragma once

// The program's parallel_for() assumes that it owns the process. A Python process may fork, as a
// data loader does, call from many threads at once, and exit in the middle of a call.

#include <cstdint>
#include <functional>

namespace lumascope::python {

/// Calls `work(part)` for each part in [0, parts), and waits. `work` must not throw.
/// While the helper threads serve one caller, any other does its own work alone.
void share_among_threads(std::int64_t parts, const std::function<void(std::int64_t)>& work);

}  // namespace lumascope::python
