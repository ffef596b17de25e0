#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "lumascope/pixel_format.hpp"

namespace lumascope::simd {

/// Neighbouring colour pixels, and where their gray values go. Pointers are aligned to a sample.
struct GrayRun {
  const std::byte* input;
  PixelFormat format;
  std::size_t plane_pitch;  ///< In bytes. Only a planar format needs it.
  std::byte* output;
  SampleType output_type;
  std::int64_t pixels;
  std::array<float, 3> weights;  ///< Red, green and blue, whatever the format's order.
  bool bypass_cache;             ///< For a result too large to stay in the cache anyway.

  /// The part of this run that starts at pixel `first`.
  GrayRun part(std::int64_t first, std::int64_t count) const {
    GrayRun run = *this;
    run.input += first * format.step_bytes();
    run.output += first * bytes_of(output_type);
    run.pixels = count;
    return run;
  }
};

/// Converts a run on the calling thread, with AVX2 where the processor has it. It is as accurate as
/// lumascope::to_gray(), and a pixel's value does not depend on where its run begins or ends.
void convert(const GrayRun& run);

/// What convert() falls back on: the same without vector instructions.
void convert_plainly(const GrayRun& run);

}  // namespace lumascope::simd
