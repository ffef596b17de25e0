#pragma once

#include <functional>

#include "infer/reading.hpp"

namespace lumascope::infer {

/// Gives the pitches of a YUV image their planes: by name, and otherwise in their order. Where the
/// kernel uses each does not count, since luma indexed with the chroma's pitch is a common mistake.
/// A pitch that `is_named_for_pointer` already has its plane.
void share_out_planes(std::span<Argument> arguments, const Formats& formats,
                      const std::function<bool(const Argument&)>& is_named_for_pointer);

}  // namespace lumascope::infer
