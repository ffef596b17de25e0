#pragma once

#include <cuda_runtime_api.h>

#include <optional>

#include "backend/backend.hpp"

namespace lumascope {

std::vector<Builtin> cuda_builtins(int ordinal, cudaStream_t stream);

/// NVIDIA's own conversion, if its library is installed.
std::optional<Builtin> npp_builtin(int ordinal, cudaStream_t stream);

}  // namespace lumascope
