#pragma once

#include <memory>

#include "io/canvas.hpp"
#include "io/decode/tiff_file.hpp"
#include "io/read.hpp"

namespace lumascope {

/// Turns the rows that libtiff hands over into an upright RGB image.
class TiffPainter {
 public:
  virtual ~TiffPainter() = default;

  /// How many of the file's planes it needs; one if samples are interleaved.
  virtual int planes() const = 0;
  /// Takes `count` pixels of one plane, which belong from `start` rightwards.
  virtual void paint(Point start, int count, const std::uint8_t* row, int plane) = 0;
  virtual LoadedImage finish() = 0;
};

/// A painter for gray, RGB, palette, CMYK or Lab samples. Null for another `photometric`.
std::unique_ptr<TiffPainter> make_tiff_painter(const TiffFile& tiff, int photometric, Size size,
                                               const ReadOptions& options);

}  // namespace lumascope
