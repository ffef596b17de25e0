#pragma once

#include <vector>

#include "backend/device_info.hpp"

namespace lumascope {

/// Never empty: throws DeviceError with the cause and remedy instead.
std::vector<DeviceInfo> cuda_devices();

int cuda_attribute(int attribute, int ordinal);

}  // namespace lumascope
