#pragma once

// Turns a judgement into a mark: the byte that the error map colours. See shaders/constants.h.

#include "core/judge.hpp"

namespace lumascope {

/// What the error map measures a passing pixel against.
enum class ErrorScale { tolerance, ulp };
inline constexpr Named<ErrorScale> kErrorScales[] = {{"tolerance", ErrorScale::tolerance},
                                                     {"ulp", ErrorScale::ulp}};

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
