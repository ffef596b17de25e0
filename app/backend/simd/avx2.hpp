#pragma once

#include "backend/simd/gray_run.hpp"
#include "lumascope/weighing.hpp"

namespace lumascope::simd::avx2 {

/// A block is the pixels whose results fill one vector.
constexpr int kBlockBytes = 32;

/// Whether this processor has AVX2, FMA and F16C.
bool is_available();

/// Converts a run of whole blocks, whose output is aligned to a block, by any method but `exact`.
void convert_blocks(const GrayRun& run, const detail::Weighing& weighing);

}  // namespace lumascope::simd::avx2
