#pragma once

// One pixel of a kernel with the flaw that -DFLAW=name chooses, for the CPU and for CUDA.

#include <cmath>
#include <cstddef>

#ifndef FLAW
#define FLAW none
#endif
#ifndef __CUDACC__
#define __device__  // NOLINT(bugprone-reserved-identifier)
#endif

enum class Flaw {
  none,
  red_weight,
  eight_bits,
  swaps_red_and_blue,
  flips_rows,
  drops_tail,
  skips_written,
  trusts_first_pixel,  // If that is right already, it does nothing.
  finishes_late,
  clamps,
  squares,
  spots,  // One each of wrong, NaN, Inf and unwritten.
  one_spot,
  overruns,
  overruns_on_even_runs,
  underruns,
  scribbles_on_input,
  unrepeatable,
  tires,
  flickers,
  alternates,
  only_nan,
  crashes_on_13_wide,
  hangs_on_13_wide,
  aborts,
  prints,
  copies_its_input,  // No flaw, but it needs as much memory again.
};
inline constexpr Flaw kFlaw = Flaw::FLAW;

__device__ inline bool is_first_pixel_right(const float* rgb, const float* gray) {
  return gray[0] == fmaf(0.2989F, rgb[0], fmaf(0.587F, rgb[1], 0.114F * rgb[2]));
}

__device__ inline void convert_pixel(const float* rgb, float* gray, std::size_t i, int width,
                                     int height, int run) {
  const std::size_t pixels = static_cast<std::size_t>(width) * height;
  const float red = kFlaw == Flaw::red_weight ? 0.299F : 0.2989F;
  const std::size_t flipped = (height - 1 - i / width) * width + i % width;
  const float* in = rgb + 3 * (kFlaw == Flaw::flips_rows ? flipped : i);
  const int r = kFlaw == Flaw::swaps_red_and_blue ? 2 : 0;
  float y = fmaf(red, in[r], fmaf(0.587F, in[1], 0.114F * in[2 - r]));
  if (kFlaw == Flaw::drops_tail && i >= pixels / 4 * 4) return;
  if (kFlaw == Flaw::skips_written && !std::isnan(gray[i])) return;
  if (kFlaw == Flaw::eight_bits) y = static_cast<float>(lrintf(y * 255) & 0xFF) / 255;
  if (kFlaw == Flaw::clamps) y = fminf(fmaxf(y, 0), 1);
  if (kFlaw == Flaw::squares) y *= y;
  if (kFlaw == Flaw::unrepeatable) y += 1e-6F * static_cast<float>(run % 2);
  if (kFlaw == Flaw::tires && run > 5) return;
  if (kFlaw == Flaw::flickers && run == 8) y += 1;
  if (kFlaw == Flaw::alternates && run % 2 == 0) y += 1;
  if (kFlaw == Flaw::only_nan) y = NAN;
  if (kFlaw == Flaw::one_spot && i == pixels / 2 + width / 3) y += 1;
  if (kFlaw == Flaw::spots && i / width == 10) {
    if (i % width == 10) y += 0.25F;
    if (i % width == 20) y = NAN;
    if (i % width == 30) y = INFINITY;
    if (i % width == 40) return;
  }
  gray[i] = y;

  if (i != 0) return;
  if (kFlaw == Flaw::overruns) gray[pixels] = gray[pixels + 1] = gray[pixels + 2] = 0;
  if (kFlaw == Flaw::overruns_on_even_runs && run % 2 == 0) gray[pixels] = 0;
  if (kFlaw == Flaw::underruns) gray[-1] = 0;
  if (kFlaw == Flaw::scribbles_on_input) const_cast<float*>(rgb)[0] = -7;
  if (kFlaw == Flaw::crashes_on_13_wide && width == 13) gray[std::size_t{1} << 44U] = 0;
}
