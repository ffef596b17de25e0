#pragma once

#include "verify/case_runner.hpp"

namespace lumascope {

/// Names the shape of what a kernel leaves unwritten, and the usual cause of that shape. A shape is
/// named only if it gives the count and the first unwritten pixel of every one of `cases`, those
/// with none included. Empty if none does. Any example is taken from `examples`.
std::string explain_unwritten(const std::vector<SweepCase>& cases,
                              const std::vector<SweepCase>& examples);

/// What one result shows of such a shape by itself: margins, or a pattern that repeats. `shown` is
/// as ImageRunner gives it. Empty if it shows neither.
std::string describe_unwritten_shape(GrayView shown);

}  // namespace lumascope
