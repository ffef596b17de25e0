#include "image/mosaics.hpp"

#include "image/samples.hpp"
#include "os/parallel.hpp"

namespace lumascope {
namespace {

Rgb colour_of(PixelView picture, Point at) {
  return unit_colour(load_pixel(picture, at), picture.format);
}

void encode_bayer(PixelView picture, Packing packing, PixelSpan samples) {
  // An order's name spells the colours of its cell, row by row.
  const std::string_view filters = name_of(kPackings, packing);
  for_each_row(picture.size, [&](int y) {
    for (Point at{0, y}; at.x < picture.size.width; ++at.x) {
      const Rgb colour = colour_of(picture, at);
      const char filter = filters[y % 2 * 2 + at.x % 2];
      const float seen = filter == 'r' ? colour.r : filter == 'g' ? colour.g : colour.b;
      store_pixel(samples, at, {nearest_bits(seen, samples.format.type)});
    }
  });
}

void encode_yuv(PixelView picture, Encoding encoding, PixelSpan samples) {
  const YuvCoding coding(encoding);
  const Size cell = encoding.cell();
  const int count = cell.width * cell.height;
  const auto store = [&](Point pixel, int channel, double value) {
    store_pixel(samples, yuv_places(encoding.packing, picture.size, pixel)[channel],
                {static_cast<std::uint32_t>(coding.nearest_level(value))});
  };
  for_each_row({picture.size.width, picture.size.height / cell.height}, [&](int row) {
    for (Point corner{0, row * cell.height}; corner.x < picture.size.width; corner.x += 2) {
      double u = 0;
      double v = 0;
      for (int i = 0; i < count; ++i) {
        const Point at{corner.x + i % 2, corner.y + i / 2};
        const auto [red, green, blue] = colour_of(picture, at);
        const auto yuv = coding.to_yuv({saturate(red), saturate(green), saturate(blue)});
        store(at, 0, yuv[0]);
        u += yuv[1];
        v += yuv[2];
      }
      store(corner, 1, u / count);
      store(corner, 2, v / count);
    }
  });
}

}  // namespace

YuvCoding::YuvCoding(Encoding encoding) {
  std::tie(red_, blue_) = luma_shares(encoding.matrix);
  const bool is_deep = encoding.packing == Packing::p010;
  const double byte = is_deep ? 256 : 1;
  step_ = is_deep ? 64 : 1;
  highest_ = 256 * byte - step_;
  neutral_ = 128 * byte;
  black_ = encoding.is_full_range ? 0 : 16 * byte;
  luma_span_ = encoding.is_full_range ? highest_ : 219 * byte;
  chroma_span_ = encoding.is_full_range ? highest_ : 224 * byte;
}

YuvCoding::Triple YuvCoding::to_yuv(const Triple& rgb) const {
  const auto [red, green, blue] = rgb;
  const double luma = red_ * red + (1 - red_ - blue_) * green + blue_ * blue;
  return {black_ + luma_span_ * luma, neutral_ + chroma_span_ * (blue - luma) / (2 - 2 * blue_),
          neutral_ + chroma_span_ * (red - luma) / (2 - 2 * red_)};
}

YuvCoding::Triple YuvCoding::to_rgb(const Triple& yuv) const {
  const double luma = (yuv[0] - black_) / luma_span_;
  const double blue = luma + (2 - 2 * blue_) * (yuv[1] - neutral_) / chroma_span_;
  const double red = luma + (2 - 2 * red_) * (yuv[2] - neutral_) / chroma_span_;
  return {red, (luma - red_ * red - blue_ * blue) / (1 - red_ - blue_), blue};
}

double YuvCoding::nearest_level(double value) const {
  return fmin(fmax(std::floor(value / step_ + 0.5) * step_, 0), highest_);
}

std::array<Point, 3> yuv_places(Packing packing, Size picture, Point pixel) {
  const auto [x, y] = pixel;
  const int even = x - x % 2;
  if (packing == Packing::yuyv) return {{{2 * x, y}, {2 * even + 1, y}, {2 * even + 3, y}}};
  const int row = picture.height + y / 2;
  if (packing != Packing::i420) return {{pixel, {even, row}, {even + 1, row}}};
  // Each row of the block holds two rows of chroma.
  const auto in_chroma_row = [&](int index) {
    return Point{index % 2 * (picture.width / 2) + pixel.x / 2, picture.height + index / 2};
  };
  return {pixel, in_chroma_row(y / 2), in_chroma_row(picture.height / 2 + y / 2)};
}

PackedImage encode(PixelView picture, Encoding encoding, SampleType type) {
  PackedImage samples(encoding.stored_size(picture.size), {ChannelOrder::gray, type});
  if (encoding.is_bayer()) {
    encode_bayer(picture, encoding.packing, samples.span());
  } else {
    encode_yuv(picture, encoding, samples.span());
  }
  return samples;
}

void overshoot_range(PixelSpan samples, Size picture, Encoding encoding) {
  const YuvCoding coding(encoding);
  const auto overshoot = [&](Point pixel, int channel) {
    const Point place = yuv_places(encoding.packing, picture, pixel)[channel];
    const double level = load_pixel(samples, place)[0];
    const YuvCoding::Limits range = coding.range_of(channel);
    if (level > range.low && level < range.high) return;
    const double end = coding.nearest_level(level <= range.low ? 0 : 2 * range.high);
    store_pixel(samples, place, {static_cast<std::uint32_t>(end)});
  };
  for (int y = picture.height / 4 * 2; y < picture.height * 3 / 4; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      for (const int channel : {0, 1, 2}) overshoot({x, y}, channel);
    }
  }
}

}  // namespace lumascope
