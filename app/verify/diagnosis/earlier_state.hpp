#pragma once

#include "verify/sweep.hpp"

namespace lumascope {

/// Explains a kernel whose result is not settled by its input and its call: it goes on working
/// afterwards, or depends on earlier calls or on what its output held. Empty for any other.
Sentences explain_earlier_state(CaseRunner& runner, const SweepPlan& plan,
                                const SweepReport& report);

}  // namespace lumascope
