#pragma once

// One pixel of an 8-bit kernel with the flaw that -DFLAW=name chooses, for the CPU and for CUDA.
// -DSTRIDE gives the samples from one pixel to the next, and -DINPUT their type.

#include <cmath>
#include <cstddef>

#ifndef FLAW
#define FLAW none
#endif
#ifndef STRIDE
#define STRIDE 3
#endif
#ifndef INPUT
#define INPUT unsigned char
#endif
#ifndef __CUDACC__
#define __device__  // NOLINT(bugprone-reserved-identifier)
#endif

using Input = INPUT;

enum class ByteFlaw { none, truncates, truncates_terms, two_too_high, narrow_sum, planar };
inline constexpr ByteFlaw kByteFlaw = ByteFlaw::FLAW;

__device__ inline unsigned char convert_pixel(const Input* rgb, std::size_t i, std::size_t pixels) {
  const bool planar = kByteFlaw == ByteFlaw::planar;
  const Input* pixel = rgb + (planar ? i : STRIDE * i);
  const std::size_t step = planar ? pixels : 1;
  const float scale = sizeof(Input) == 4 ? 255 : 1;
  const float red = scale * pixel[0];
  const float green = scale * pixel[step];
  const float blue = scale * pixel[2 * step];
  const float y = 0.2989F * red + 0.587F * green + 0.114F * blue;
  switch (kByteFlaw) {
    case ByteFlaw::truncates: return static_cast<int>(y);
    case ByteFlaw::truncates_terms:
      return static_cast<int>(0.2989F * red) + static_cast<int>(0.587F * green) +
             static_cast<int>(0.114F * blue);
    // Just short of a half, so that no tie makes it three.
    case ByteFlaw::two_too_high: return static_cast<int>(fminf(y + 2.499F, 255));
    case ByteFlaw::narrow_sum: return (lrintf(red + green + blue) & 0xFF) / 3;
    default: return lrintf(y) & 0xFF;
  }
}
