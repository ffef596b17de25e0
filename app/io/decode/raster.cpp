#include "io/decode/raster.hpp"

#include <algorithm>

#include "io/decode/decoders.hpp"

namespace lumascope {

void read_raster(InputFile& file, Canvas& canvas, PixelFormat format, bool planar,
                 const ReadOptions& options) {
  const auto [width, height] = canvas.stored_size();
  const int planes = planar && format.samples >= 3 ? 3 : 1;
  if (planar) format.samples = 1;
  const std::int64_t row_bytes = format.bytes() * width;
  const int band = std::min(band_rows(row_bytes), height);
  std::vector<std::byte> bytes(band * row_bytes);
  for (int plane = 0; plane < planes; ++plane) {
    for (int y = 0; y < height; y += band) {
      report_progress(options, plane * height + y, planes * height);
      const int rows = std::min(band, height - y);
      file.read(bytes.data(), rows * row_bytes);
      canvas.paint({{0, y}, {width, rows}}, bytes.data(), format,
                   planes == 1 ? Plane::all : static_cast<Plane>(plane));
    }
  }
}

}  // namespace lumascope
