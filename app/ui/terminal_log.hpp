#pragma once

#include "ui/session.hpp"

namespace lumascope::ui {

/// Repeats on stderr what became of each save, for someone who is looking at an editor's terminal
/// and not at the viewer. There a compiler's messages can be copied, and clicked on.
class TerminalLog {
 public:
  /// Prints what is new since the last call.
  void follow(const Session& session);

 private:
  KernelStatus last_;
};

}  // namespace lumascope::ui
