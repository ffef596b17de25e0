#pragma once

#include <cstdint>
#include <functional>

namespace lumascope::test {

/// What the product holds through vkAllocateMemory, to the byte, with any driver.
std::int64_t vulkan_bytes_held();

/// Calls `body` under a driver that refuses to allocate memory for export.
void with_exports_refused(const std::function<void()>& body);

}  // namespace lumascope::test
