#pragma once

#include "bench/report.hpp"

namespace lumascope {

/// A table of what the .cu files' code shows, then advice for the fastest variant of each. Both are
/// from the race on the largest image, where launches matter least. Empty if there are none.
std::string describe_code(const BenchReport& report);

}  // namespace lumascope
