#pragma once

// A mark is one byte that tells the error map how a pixel was judged. Worse is always larger, so a
// reduced view takes the maximum and a lone bad pixel survives. shaders/canvas.comp colours them.

#include "core/judge.hpp"

namespace lumascope {

enum class ErrorScale { tolerance, ulp };
inline constexpr Named<ErrorScale> kErrorScales[] = {{"tolerance", ErrorScale::tolerance},
                                                     {"ulp", ErrorScale::ulp}};

inline constexpr std::uint8_t kMarkFullScale = 250;  ///< Passing pixels run from 0 to this.
inline constexpr std::uint8_t kMarkWrong = 251;
inline constexpr std::uint8_t kMarkInf = 252;
inline constexpr std::uint8_t kMarkNan = 253;
inline constexpr std::uint8_t kMarkUnwritten = 254;

inline constexpr float kFullScaleUlps = 4;
/// The tolerance scale is logarithmic, since a right kernel uses about a thousandth of it.
inline constexpr float kToleranceDecades = 5;

LUMASCOPE_PIXEL_CODE std::uint8_t mark_of(const PixelError& error, ErrorScale scale) {
  switch (error.outcome) {
    case Outcome::wrong: return kMarkWrong;
    case Outcome::wrong_inf: return kMarkInf;
    case Outcome::wrong_nan: return kMarkNan;
    case Outcome::unwritten: return kMarkUnwritten;
    case Outcome::right: break;
  }
  const float level = scale == ErrorScale::ulp ? error.ulps / kFullScaleUlps
                                               : 1 + log10f(error.share) / kToleranceDecades;
  return static_cast<std::uint8_t>(fminf(fmaxf(level, 0), 1) * kMarkFullScale);
}

}  // namespace lumascope
