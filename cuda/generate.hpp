#pragma once

#include <cuda_runtime_api.h>

#include "core/pattern.hpp"
#include "core/view.hpp"

namespace lumascope::cuda {

cudaError_t launch_pattern(const PatternSpec& spec, RgbSpan rgb, cudaStream_t stream);

/// Sets every float to the same bits.
cudaError_t launch_fill(GraySpan floats, std::uint32_t bits, cudaStream_t stream);

}  // namespace lumascope::cuda
