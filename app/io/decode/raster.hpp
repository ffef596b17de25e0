#pragma once

#include "io/canvas.hpp"
#include "io/input_file.hpp"
#include "io/read.hpp"

namespace lumascope {

/// Fills `canvas` from uncompressed rows, a band at a time. If `planar`, each of the format's
/// samples is a whole image of its own.
void read_raster(InputFile& file, Canvas& canvas, StoredPixel format, bool planar,
                 const ReadOptions& options);

/// For a file whose header has Windows line ends, and whose pixels end `bytes` further on. Throws
/// if it is longer: text mode also puts a CR before every byte of 10 among the pixels.
void require_written_as_binary(InputFile& file, std::int64_t bytes);

}  // namespace lumascope
