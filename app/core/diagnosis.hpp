#pragma once

#include <string>
#include <vector>

#include "core/verdict.hpp"
#include "core/view.hpp"

namespace lumascope {

/// Explains, in sentences, how the written values of `gray` depart from what `weights` ask for;
/// empty if they do not. It also reports departures that stay within the tolerance.
/// `rgb` should be dense noise that reaches beyond [0, 1], or clamping cannot show.
std::vector<std::string> diagnose_values(RgbView rgb, GrayView gray, const Weights& weights);

/// Says where the unwritten pixels lie, in an image that has some.
std::string diagnose_unwritten(const Verdict& verdict, Size size);

inline constexpr const char* kNoExplanation =
    "No explanation fits: the wrong values are not due to other weights, swapped channels, planar "
    "reads, rounding or clamping.";

}  // namespace lumascope
