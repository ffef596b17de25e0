#pragma once

// Which arithmetic a conversion uses. The GPU and CPU kernels share it, so that they agree.
// It is not part of the library's interface.

#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "lumascope/pixel_format.hpp"

#ifdef __CUDACC__
#define LUMASCOPE_HOST_DEVICE __host__ __device__
#else
#define LUMASCOPE_HOST_DEVICE
#endif

namespace lumascope::detail {

constexpr int kFixedPointBits = 15;
constexpr int kFixedPointOne = 1 << kFixedPointBits;

/// The stored value that means white.
constexpr double white_of(SampleType type) {
  return type == SampleType::u8 ? 255 : type == SampleType::u16 ? 65535 : 1;
}

/// Whether sums in float are accurate. Negative weights make terms cancel, and extreme ones leave
/// the range of a float when they are scaled.
inline bool suit_float(const std::array<float, 3>& weights) {
  const auto suits = [](float w) { return w == 0 || (w > 1e-18F && w < 1e18F); };
  return suits(weights[0]) && suits(weights[1]) && suits(weights[2]);
}

/// Red, green and blue in fixed point, if each is below 1 and their sum is at most 1, so that
/// nothing needs saturating. Blue takes what is left of the rounded sum: weights that add up to 1
/// still do, and gray stays the same gray. For BT.601 this gives OpenCV's 9798, 19235 and 3735.
inline std::optional<std::array<int, 3>> to_fixed_point(const std::array<float, 3>& weights) {
  const auto rounded = [](double weight) { return std::round(weight * kFixedPointOne); };
  const auto fits = [](double weight) { return weight >= 0 && weight < kFixedPointOne; };
  const double sum = rounded(double{weights[0]} + weights[1] + weights[2]);
  const double red = rounded(weights[0]);
  const double green = rounded(weights[1]);
  const double blue = sum - red - green;
  if (!fits(red) || !fits(green) || !fits(blue) || sum > kFixedPointOne) return std::nullopt;
  return std::array{static_cast<int>(red), static_cast<int>(green), static_cast<int>(blue)};
}

/// How to weigh the first three samples of a pixel. Weights are in the order that the samples are
/// stored in, so no kernel needs to know BGR from RGB.
struct Weighing {
  enum class Method { fixed_point, floats, exact };

  Method method = Method::floats;
  std::array<int, 3> fixed{};      ///< For `fixed_point`.
  std::array<float, 3> weights{};  ///< For `floats` they include `scale`, and for `exact` not.
  double scale = 1;                ///< From the input's range to the output's.
};

/// Chooses the fastest method that is accurate. `weights` are red, green and blue.
inline Weighing choose_weighing(PixelFormat input, SampleType output,
                                const std::array<float, 3>& weights) {
  const auto both_are = [&](SampleType type) { return input.type == type && output == type; };
  Weighing chosen;
  chosen.weights = weights;
  chosen.scale = white_of(output) / white_of(input.type);
  if (const auto fixed = to_fixed_point(weights); fixed && both_are(SampleType::u8)) {
    chosen.method = Weighing::Method::fixed_point;
    chosen.fixed = *fixed;
  } else if (suit_float(weights) || both_are(SampleType::f32)) {
    for (float& weight : chosen.weights) weight = static_cast<float>(weight * chosen.scale);
  } else {
    chosen.method = Weighing::Method::exact;
  }
  if (input.is_blue_first()) {
    std::swap(chosen.fixed[0], chosen.fixed[2]);
    std::swap(chosen.weights[0], chosen.weights[2]);
  }
  return chosen;
}

/// Adds three terms accurately, however much of them cancels. The product of two floats is exact
/// as a double, so such terms make the whole weighted sum accurate.
LUMASCOPE_HOST_DEVICE inline double sum_exactly(double a, double b, double c) {
  // Knuth's two-sum finds what the first addition lost. It is NaN if a term is infinite.
  const double first = a + b;
  const double b_kept = first - a;
  const double lost = (a - (first - b_kept)) + (b - b_kept);
  return std::isnan(lost) ? first + c : (first + c) + lost;
}

}  // namespace lumascope::detail
