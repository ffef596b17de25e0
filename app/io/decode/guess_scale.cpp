#include "io/decode/guess_scale.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/text.hpp"

namespace lumascope {

void guess_scale(LoadedImage& image, StoredType type, const ReadOptions& options) {
  const std::span samples(reinterpret_cast<float*>(image.pixels.span().data),
                          3 * image.pixels.size().pixels());
  const auto [least, most] = std::ranges::minmax(samples);
  int bits = 64;
  for (const int usual : {32, 16, 8, 1}) {
    if (std::max(most, -least) <= std::exp2(static_cast<float>(usual)) - 1) bits = usual;
  }
  const double white = std::min<double>(std::exp2(bits) - 1, largest_of(type));
  for (float& sample : samples) sample /= static_cast<float>(white);

  image.depth = std::max(bits, 8);
  image.notes.push_back(formatted(
      "The integers run from {:.0f} to {:.0f} and have no stated scale; {:.0f} was taken as white.",
      least, most, white));
  if (options.as_bytes && least >= 0)
    image.pixels = repack(image.pixels.view(), {ChannelOrder::rgb, SampleType::u8});
}

}  // namespace lumascope
