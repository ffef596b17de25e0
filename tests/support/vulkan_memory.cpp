#include "support/vulkan_memory.hpp"

#include <gtest/gtest.h>
#include <vulkan/vulkan.h>

#include <map>

namespace {

std::map<VkDeviceMemory, std::int64_t>& allocations() {
  static std::map<VkDeviceMemory, std::int64_t> bytes;
  return bytes;
}

bool refuses_exports = false;

bool is_for_export(const VkMemoryAllocateInfo& info) {
  const auto* next = static_cast<const VkBaseInStructure*>(info.pNext);
  while (next != nullptr && next->sType != VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO)
    next = next->pNext;
  return next != nullptr;
}

}  // namespace

// The linker's --wrap sends the product's calls here, and sets these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

decltype(vkAllocateMemory) __real_vkAllocateMemory;
decltype(vkFreeMemory) __real_vkFreeMemory;

VkResult __wrap_vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                                 const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
  if (refuses_exports && is_for_export(*info)) return VK_ERROR_INVALID_EXTERNAL_HANDLE;
  const VkResult result = __real_vkAllocateMemory(device, info, callbacks, memory);
  if (result == VK_SUCCESS)
    allocations()[*memory] = static_cast<std::int64_t>(info->allocationSize);
  return result;
}

void __wrap_vkFreeMemory(VkDevice device, VkDeviceMemory memory,
                         const VkAllocationCallbacks* callbacks) {
  allocations().erase(memory);
  __real_vkFreeMemory(device, memory, callbacks);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

std::int64_t lumascope::test::vulkan_bytes_held() {
  std::int64_t total = 0;
  for (const auto& [memory, bytes] : allocations()) total += bytes;
  return total;
}

void lumascope::test::with_exports_refused(const std::function<void()>& body) {
  refuses_exports = true;
  EXPECT_NO_THROW(body());
  refuses_exports = false;
}
