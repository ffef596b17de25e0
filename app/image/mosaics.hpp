#pragma once

// Between pictures and the samples of an Encoding. All images are in host memory.

#include <array>

#include "image/packed_image.hpp"

namespace lumascope {

/// Of red and of blue.
constexpr std::pair<double, double> luma_shares(YuvMatrix matrix) {
  if (matrix == YuvMatrix::bt601) return {0.299, 0.114};
  return matrix == YuvMatrix::bt709 ? std::pair{0.2126, 0.0722} : std::pair{0.2627, 0.0593};
}

/// The arithmetic of a YUV encoding, between unit values of red, green and blue and stored values
/// of Y, U and V. Neither way rounds or clamps.
class YuvCoding {
 public:
  using Triple = std::array<double, 3>;
  struct Limits {
    double low;
    double high;
  };

  explicit YuvCoding(Encoding encoding);

  Triple to_yuv(const Triple& rgb) const;
  Triple to_rgb(const Triple& yuv) const;

  /// The stored distance between two levels: 64 for P010, whose 10 bits are the high ones.
  double step() const { return step_; }
  /// The stored value of the level nearest to `value`.
  double nearest_level(double value) const;
  /// What U and V hold for a gray.
  double neutral() const { return neutral_; }
  /// What the colours that RGB holds span of Y, U or V. Limited range leaves levels beyond it.
  Limits range_of(int channel) const {
    const double low = channel == 0 ? black_ : neutral_ - chroma_span_ / 2;
    return {low, low + (channel == 0 ? luma_span_ : chroma_span_)};
  }

 private:
  double red_;  ///< Its share of luma.
  double blue_;
  double step_;
  double highest_;
  double neutral_;
  double black_;
  double luma_span_;
  double chroma_span_;
};

/// Where a pixel's Y, U and V lie in the block of samples of a picture of that size.
std::array<Point, 3> yuv_places(Packing packing, Size picture, Point pixel);

/// A picture's block of samples, of that type. Its sides must be multiples of the encoding's cell.
/// Chroma is the mean of the pixels that share it.
PackedImage encode(PixelView picture, Encoding encoding, SampleType type);

/// In the picture's third quarter, takes each sample at an end of its range to the lowest or the
/// highest level. Video has such levels wherever an edge rings, though no colour encodes to them.
void overshoot_range(PixelSpan samples, Size picture, Encoding encoding);

}  // namespace lumascope
