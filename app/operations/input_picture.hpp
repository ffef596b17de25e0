#pragma once

#include "image/mosaics.hpp"
#include "operations/estimate.hpp"
#include "operations/request.hpp"

namespace lumascope::operations {

inline constexpr std::string_view kPadNames[] = {"pad", "pad_value", "padding_value", "fill_value"};

/// An encoding with the matrix and the range that the options put in place of its own.
Encoding as_chosen(Encoding encoding, const Request& request);

/// An operation's input as colours, whatever its format. YUV is converted pixel by pixel, as it is
/// read, and so is colour to gray, so that even the largest image needs no second copy.
class InputPicture {
 public:
  /// With `as_gray`, colours are read as their luma.
  InputPicture(const Request& request, bool as_gray);
  /// As gray if the output is.
  explicit InputPicture(const Request& request);

  Size size() const { return size_; }
  double white() const { return white_; }
  Estimate at(Point pixel) const;

  /// The leeway that a step adds if the kernel keeps its result in whole levels.
  double rounding() const { return rounding_; }
  /// Allows for that, and clamps the colours of YUV if this was put off until they were blended.
  void finish_blend(Estimate& blend) const;

 private:
  Estimate decoded(Point pixel) const;
  double sample(Point pixel, int channel) const;
  double chroma(Point pixel, int channel) const;
  Estimate clamped(Estimate colour) const;

  PixelView pixels_;
  Encoding encoding_;
  YuvCoding coding_;
  Size size_;
  double white_;
  double rounding_;
  std::optional<Weights> gray_weights_;
  bool blends_chroma_;
  bool is_v_first_;
  bool clamps_before_;
  bool clamps_after_;
};

}  // namespace lumascope::operations
