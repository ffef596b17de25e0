#pragma once

#include "conversion.hpp"

namespace lumascope::python {

/// Converts host memory with the SIMD kernel, on several cores if there is enough to do, and waits.
void convert_on_cpu(const Batch& batch);

}  // namespace lumascope::python
