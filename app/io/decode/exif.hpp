#pragma once

#include <string_view>

#include "io/canvas.hpp"

namespace lumascope {

/// What starts an EXIF block in JPEG. PNG and WebP usually leave it out.
inline constexpr std::string_view kExifSignature{"Exif\0\0", 6};

/// The orientation in an EXIF block; upright if it names none.
Orientation exif_orientation(std::string_view block);

}  // namespace lumascope
