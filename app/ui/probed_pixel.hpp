#pragma once

#include "engine/frame_result.hpp"

namespace lumascope::ui {

/// One pixel of the probe in stored values, as the kernel saw and wrote it.
struct ProbedPixel {
  Rgb input;
  float output = 0;
  double reference = 0;
  PixelError error;  ///< Meaningless unless the frame has a result.

  /// `pixel` must be in the probe's area.
  static ProbedPixel of(const FrameResult& frame, Point pixel) {
    // The probe holds unit values. Rounding those again gives back the very samples.
    const auto [in, out] = frame.problem.formats;
    const std::size_t index = frame.probe.index_of(pixel);
    const Rgb input = stored_colour(nearest_pixel(frame.probe.source[index], in), in);
    const float unit = frame.probe.result[index];
    const float output = stored_value(nearest_bits(unit, out.type), out.type);
    const PixelRule rule = PixelRule::of(frame.problem);
    return {input, output, reference_gray(input, rule.weights),
            std::bit_cast<int>(unit) == kPoisonBits ? PixelError::beyond_measure(Outcome::unwritten)
                                                    : judge(input, output, rule)};
  }
};

}  // namespace lumascope::ui
