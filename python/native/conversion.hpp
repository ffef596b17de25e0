#pragma once

// Turns two strided arrays into the pitched batches that the kernels take. The strides decide
// whether pixels are interleaved or planar, so a permuted view is as fast as its original.

#include <functional>

#include "array.hpp"
#include "lumascope/gray.hpp"

namespace lumascope::python {

/// How to read the colour array.
struct Options {
  GrayWeights weights;
  bool is_blue_first;
  int channel_axis;  ///< -1 for HWC, and -3 for CHW.
};

/// What one call of a kernel converts. It is not empty, and has every pitch filled in.
struct Batch {
  ColourImages colour;
  GrayImages gray;
  BatchSize size;
  GrayWeights weights;
};

/// Calls `convert` for as few batches as cover the arrays, which is nearly always one.
/// Before the first, it throws std::invalid_argument if the kernels cannot take the arrays.
void for_each_batch(Array colour, Array gray, const Options& options,
                    const std::function<void(const Batch&)>& convert);

}  // namespace lumascope::python
