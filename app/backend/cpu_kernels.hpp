#pragma once

#include "backend/backend.hpp"

namespace lumascope {

std::vector<Builtin> cpu_builtins(std::size_t cache_bytes);

}  // namespace lumascope
