#pragma once

#include <array>

namespace lumascope {

// Other colour models as sRGB from 0 to 1, by their textbook formulas and with no profile.

using Srgb = std::array<float, 3>;

/// How much of the paper cyan, magenta, yellow and black each leave bare: 1 for no ink.
Srgb srgb_of_inks(std::array<float, 4> bare);

/// The light that a Lab image calls white: D50 in print, D65 on screens.
enum class Illuminant { d50, d65 };

/// CIE L*, a* and b*, with L* from 0 to 100. A colour that sRGB lacks is clamped.
Srgb srgb_of_lab(std::array<float, 3> lab, Illuminant white);

}  // namespace lumascope
