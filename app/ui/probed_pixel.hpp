#pragma once

#include "engine/frame_result.hpp"

namespace lumascope::ui {

/// The stored values of one pixel: its gray, or red, green, blue and any alpha.
struct Samples {
  std::vector<double> values;

  /// "R 1  G 2  B 3", or "Y 2".
  std::string labelled(int digits) const;
  std::string listed(int digits, const char* separator) const;
};

/// One pixel of the probe, as the kernel saw and wrote it.
struct ProbedPixel {
  Samples input;  ///< None while the reference's picture has taken the source's place.
  // These three are meaningless unless the frame has a result.
  Samples output;
  Samples reference;
  PixelError error;

  /// `pixel` must be in the probe's area.
  static ProbedPixel of(const FrameResult& frame, Point pixel);
};

}  // namespace lumascope::ui
