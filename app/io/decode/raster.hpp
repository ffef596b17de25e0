#pragma once

#include "io/canvas.hpp"
#include "io/input_file.hpp"
#include "io/read.hpp"

namespace lumascope {

/// Fills `canvas` from uncompressed rows, a band at a time. If `planar`, each of the format's
/// samples is a whole image of its own.
void read_raster(InputFile& file, Canvas& canvas, PixelFormat format, bool planar,
                 const ReadOptions& options);

}  // namespace lumascope
