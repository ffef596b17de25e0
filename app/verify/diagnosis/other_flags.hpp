#pragma once

#include "verify/case_runner.hpp"
#include "verify/diagnosis/signature.hpp"
#include "verify/sweep_plan.hpp"

namespace lumascope {

/// Looks for other pixel formats and named weights for which a kernel's values are right, and gives
/// the flags that choose them in a sentence. Empty if there are none.
std::string suggest_other_flags(CaseRunner& runner, const SweepPlan& plan,
                                const Signature& signature);

}  // namespace lumascope
