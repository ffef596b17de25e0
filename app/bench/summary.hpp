#pragma once

#include "bench/report.hpp"

namespace lumascope {

/// The answer to "which is fastest?": one table of kernels by sizes, and a sentence. Empty if there
/// is only one time to show.
std::string summarise_races(const BenchReport& report);

/// A time in µs, with no more digits than mean something.
std::string microseconds(double value);

}  // namespace lumascope
