#pragma once

namespace lumascope {

inline constexpr const char* kVersion = LUMASCOPE_VERSION;

}  // namespace lumascope
