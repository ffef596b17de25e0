#pragma once

#include "bench/race.hpp"
#include "engine/devices.hpp"

namespace lumascope {

/// What sharing costs a built-in kernel: its cold time on imported Vulkan images, with their padded
/// rows, over its time on dense CUDA memory, in one race. The route must be zero-copy.
double time_images_over_dense(Devices& devices, std::string_view name, Size size,
                              const StopRule& rule);

}  // namespace lumascope
