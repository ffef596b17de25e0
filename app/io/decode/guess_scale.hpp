#pragma once

#include "io/canvas.hpp"
#include "io/read.hpp"

namespace lumascope {

/// Programs keep 8-bit and 16-bit pictures in signed and in wider integers, so such a type does not
/// say what white is. `image` holds those integers as floats. This divides them by the lowest usual
/// white that none exceeds, notes the choice, and rounds to bytes if `options` ask for that.
void guess_scale(LoadedImage& image, StoredType type, const ReadOptions& options);

}  // namespace lumascope
