#include "core/packed_image.hpp"

#include "core/parallel.hpp"
#include "core/samples.hpp"

namespace lumascope {

PackedImage repack(PixelView image, PixelFormat format) {
  PackedImage packed(image.size, format);
  const PixelSpan to = packed.span();
  const float white = full_scale(image.format.type);
  for_each_row(image.size, [&](int y) {
    for (Point at{0, y}; at.x < image.size.width; ++at.x) {
      // A gray pixel goes through as the red of a colour, whose other samples are not stored.
      const Rgb stored = stored_colour(load_pixel(image, at), image.format);
      store_pixel(to, at,
                  nearest_pixel({stored.r / white, stored.g / white, stored.b / white}, format));
    }
  });
  return packed;
}

}  // namespace lumascope
