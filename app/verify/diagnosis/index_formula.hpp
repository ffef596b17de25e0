#pragma once

// Turns the places that a kernel was seen to use into the expression that it must have computed.

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "core/size.hpp"

namespace lumascope {

/// At one size, the place `per_x * x + per_y * y + first` of each pixel (x, y).
struct Indexing {
  Size size;
  std::int64_t per_x = 0;
  std::int64_t per_y = 0;
  std::int64_t first = 0;

  /// That of dense rows with `step` samples a pixel.
  static Indexing dense(Size size, int step) { return {size, step, step * size.width, 0}; }
  bool operator==(const Indexing&) const = default;
};

/// The one that gives every place that is known, if there is one.
std::optional<Indexing> fit_indexing(
    Size size, const std::function<std::optional<std::int64_t>(Point)>& place_of);

/// "3·y·width + x": what gives each of these at its own size, which should be three that share no
/// factors. Nothing if no short expression does.
std::optional<std::string> formula_of(std::span<const Indexing> fits);

/// "192·y + 3·x": the same for one size alone.
std::string numbers_of(const Indexing& fit);

/// The mistake that gives this in place of Indexing::dense(), as a clause; empty if none is known.
std::string mistake_in(const Indexing& fit, int step, int sample_bytes);

}  // namespace lumascope
