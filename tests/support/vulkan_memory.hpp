#pragma once

#include <cstdint>

namespace lumascope::test {

/// What the product holds through vkAllocateMemory, to the byte, with any driver.
std::int64_t vulkan_bytes_held();

}  // namespace lumascope::test
