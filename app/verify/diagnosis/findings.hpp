#pragma once

#include "verify/diagnosis/probe.hpp"
#include "verify/sweep.hpp"

namespace lumascope {

/// Explains a sweep that has failed, with whatever further runs that takes. One cause often has
/// many symptoms, each of which would mislead by itself, so the causes that account for most come
/// first and end the search. Where nothing fits, it gives the bare facts.
Sentences find_causes(CaseRunner& runner, const SweepPlan& plan, const SweepReport& report,
                      const ValueSample& values);

}  // namespace lumascope
