#pragma once

#include "backend/device_info.hpp"

namespace lumascope {

DeviceInfo cpu_device();
std::size_t free_host_bytes();

}  // namespace lumascope
