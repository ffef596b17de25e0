#pragma once

// The one definition of a right pixel. It shares no code with any kernel.

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "core/host_device.hpp"
#include "core/weights.hpp"

namespace lumascope {

/// Fills the output before a kernel runs. No arithmetic on ordinary inputs makes this NaN.
inline constexpr std::uint32_t kPoisonBits = 0x7FDEAD00;

struct Tolerance {
  double absolute = 1e-4;
  double relative = 1e-4;

  bool operator==(const Tolerance&) const = default;
};

/// What a result is held to.
struct Criteria {
  Weights weights;
  Tolerance tolerance;

  bool operator==(const Criteria&) const = default;
};

enum class Outcome { right, wrong, wrong_nan, wrong_inf, unwritten };

struct PixelError {
  Outcome outcome = Outcome::right;
  float absolute = 0;
  float ulps = 0;   ///< In units of the last place of the reference as a float.
  float share = 0;  ///< Of the error allowed; above 1 fails.
};

LUMASCOPE_PIXEL_CODE double reference_gray(const float* rgb, const Weights& weights) {
  return weights.red * rgb[0] + weights.green * rgb[1] + weights.blue * rgb[2];
}

/// The gap between floats around a finite `value`.
LUMASCOPE_PIXEL_CODE float ulp_of(float value) {
  const auto binade = std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) & 0x7F800000U);
  return (binade > FLT_MIN ? binade : FLT_MIN) * FLT_EPSILON;
}

/// Whether float32 may reach this NaN or Inf: a partial sum overflows, or an input is not finite.
LUMASCOPE_PIXEL_CODE bool may_be_non_finite(float got, const float* rgb, const Weights& weights) {
  const double terms[] = {weights.red * rgb[0], weights.green * rgb[1], weights.blue * rgb[2]};
  double above = 0;
  double below = 0;
  for (const double term : terms) {
    if (std::isnan(term)) return std::isnan(got);
    above += term > 0 ? term : 0;
    below -= term < 0 ? term : 0;
  }
  if (std::isinf(above) && std::isinf(below)) return std::isnan(got);
  constexpr double kEdge = FLT_MAX * (1.0 - 4 * FLT_EPSILON);
  if (std::isnan(got)) return above > kEdge && below > kEdge;
  return got > 0 ? above > kEdge && !std::isinf(below) : below > kEdge && !std::isinf(above);
}

LUMASCOPE_PIXEL_CODE PixelError judge(const float* rgb, float got, const Criteria& criteria) {
  const Weights& weights = criteria.weights;
  const double reference = reference_gray(rgb, weights);
  if (!std::isfinite(got) || !std::isfinite(reference)) [[unlikely]] {
    Outcome outcome = Outcome::wrong;
    if (std::bit_cast<std::uint32_t>(got) == kPoisonBits) {
      outcome = Outcome::unwritten;
    } else if (!std::isfinite(got)) {
      if (may_be_non_finite(got, rgb, weights)) return {};
      outcome = std::isnan(got) ? Outcome::wrong_nan : Outcome::wrong_inf;
    }
    return {outcome, INFINITY, INFINITY, INFINITY};
  }

  const auto capped = [](double value) { return fminf(static_cast<float>(value), FLT_MAX); };
  const double error = fabs(got - reference);
  // Terms that cancel leave the rounding error of the terms, not that of the small sum.
  const double terms =
      fabs(weights.red * rgb[0]) + fabs(weights.green * rgb[1]) + fabs(weights.blue * rgb[2]);
  const double rounding = 4 * ulp_of(capped(terms));
  const double tolerance =
      criteria.tolerance.absolute + criteria.tolerance.relative * fabs(reference);
  const double allowed = tolerance > rounding ? tolerance : rounding;
  const float absolute = capped(error);
  return {error > allowed ? Outcome::wrong : Outcome::right, absolute,
          absolute / ulp_of(capped(fabs(reference))), absolute / capped(allowed)};
}

}  // namespace lumascope
