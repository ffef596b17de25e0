#pragma once

// The program sends a worker one Request at a time, and gets one Reply. Both ends come from the
// same build, so plain structures in datagrams will do. Pixels stay in shared memory.

#include <array>

#include "backend/timing.hpp"
#include "backend/workspace.hpp"

namespace lumascope::worker {

/// The worker's end of the socket.
inline constexpr int kSocket = 3;
/// In place of a CUDA ordinal.
inline constexpr int kOnCpu = -1;

using Text = std::array<char, 4096>;

inline Text to_text(std::string_view text) {
  Text fixed{};
  text.copy(fixed.data(), fixed.size() - 1);
  return fixed;
}

/// What the program wants done. Each action reads only the fields that it needs.
struct Request {
  enum class Action { load, run, run_fenced, time, release };

  Action action = Action::load;
  Text file{};
  ShareHandle memory{};
  std::size_t memory_bytes = 0;
  bool is_relayed = false;  ///< `memory` is the host's, and holds a copy: see relay.hpp.
  Layout layout;
  Trial trial;
};

/// What came of a request.
struct Reply {
  Text error{};                ///< Empty on success.
  bool fatal = false;          ///< The CUDA context is dead, and the worker is ending.
  bool lacks_memory = false;   ///< The error is a full device's doing, and not the kernel's.
  bool bad_address = false;    ///< The error is an access to memory that is not there.
  bool cannot_import = false;  ///< The error is the driver's, which would not share the memory.
  TrialTime time;
  bool launch_blocks = false;
  bool returned_unguarded = false;  ///< The result was in memory without guard bands.
};

}  // namespace lumascope::worker
