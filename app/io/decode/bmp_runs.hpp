#pragma once

#include <string_view>

#include "io/canvas.hpp"
#include "io/input_file.hpp"
#include "io/read.hpp"

namespace lumascope {

/// Fills `canvas` from a BMP's run-length coded rows, which stb_image does not read. An index has
/// `depth` bits, 4 or 8, and `palette` has 256 entries of blue, green, red and a spare byte.
void read_bmp_runs(InputFile& file, int depth, std::string_view palette, Canvas& canvas,
                   const ReadOptions& options);

}  // namespace lumascope
