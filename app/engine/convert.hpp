#pragma once

#include "backend/kernel.hpp"
#include "core/image.hpp"
#include "engine/audit.hpp"

namespace lumascope {

struct Converted {
  GrayImage gray;
  Audit audit;
};

/// Takes an image in host memory through any kernel and back, and checks the result on the way.
Converted convert(Backend& backend, Kernel& kernel, const RgbImage& rgb, const Criteria& criteria);

/// The same for a built-in kernel, which needs no guards, and on the CPU no copies.
GrayImage convert(Backend& backend, const Builtin& kernel, const RgbImage& rgb,
                  const Weights& weights);

/// What a kernel made of noise that reaches beyond [0, 1]: the evidence for diagnose_values().
struct ValueSample {
  RgbImage rgb;
  GrayImage gray;
};

ValueSample take_value_sample(Backend& backend, Kernel& kernel, const Weights& weights);

}  // namespace lumascope
