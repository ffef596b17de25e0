#pragma once

#include <array>
#include <string>

#include "gfx/instance.hpp"

namespace lumascope::gfx {

// The formats of the three images that a frame shows.
inline constexpr VkFormat kSourceFormat = VK_FORMAT_R32G32B32_SFLOAT;
inline constexpr VkFormat kResultFormat = VK_FORMAT_R32_SFLOAT;
inline constexpr VkFormat kMarksFormat = VK_FORMAT_R8_UINT;
inline constexpr VkImageUsageFlags kExportedUsage =
    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;

/// A Vulkan device that could draw the viewer.
struct Adapter {
  VkPhysicalDevice handle = nullptr;
  std::string name;
  std::array<std::uint8_t, 16> uuid{};
  VkPhysicalDeviceType type{};
  std::uint32_t graphics_family = 0;  ///< Of queues, which a swapchain needs.
  std::uint32_t compute_family = 0;   ///< Without graphics if it has one, where shaders run faster.
  bool reaches_display = true;        ///< By any means, if there is a display.
  std::string why_no_export;  ///< Empty if it can export the images and a timeline semaphore.
  int max_side = 0;
  std::uint64_t max_allocation = 0;
  double timestamp_nanoseconds = 0;
};

/// Those with Vulkan 1.3.
std::vector<Adapter> find_adapters(const Instance& instance);

}  // namespace lumascope::gfx
