#pragma once

#include <functional>
#include <string_view>

namespace lumascope {

/// Told the share done and what is being done. It may throw to abandon the work.
using Progress = std::function<void(double share, std::string_view step)>;

}  // namespace lumascope
