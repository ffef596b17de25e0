#pragma once

#include <string>
#include <vector>

#include "core/verdict.hpp"

namespace lumascope {

/// Explains, in sentences, how the written values of `gray` depart from what the problem asks for;
/// empty if they do not. It also reports departures that stay within the tolerance.
/// `input` is dense noise as the kernel got it, and `gray` the result in unit values.
std::vector<std::string> diagnose_values(PixelView input, GrayView gray, const Problem& problem);

/// Says where the unwritten pixels lie, in an image that has some.
std::string diagnose_unwritten(const Verdict& verdict, Size size);

inline constexpr const char* kNoExplanation =
    "No explanation fits: the wrong values are not due to other weights, swapped channels, planar "
    "reads, rounding or clamping.";

}  // namespace lumascope
