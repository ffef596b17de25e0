#pragma once

#include "image/packed_image.hpp"
#include "verify/run_checker.hpp"

namespace lumascope {

/// Where a source's alpha belongs in the result of a kernel that never sees it.
struct AlphaInResult {
  PackedImage moved;  ///< Empty if the alpha stays where it is.
  std::string note;
};

/// Finds out whether the kernel moves pixels, as a flip does, by running it on stripes. If so, the
/// alpha goes through it as a gray picture, or else pixels that were hidden would show.
/// The job's output must have the alpha's size.
AlphaInResult follow_alpha(Backend& backend, Kernel& kernel, const Job& job, PixelView alpha);

}  // namespace lumascope
