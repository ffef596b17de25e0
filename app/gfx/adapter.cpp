#include "gfx/adapter.hpp"

#include <algorithm>
#include <optional>

namespace lumascope::gfx {
namespace {

bool exports_linear_image(VkPhysicalDevice device, VkFormat format) {
  const VkPhysicalDeviceExternalImageFormatInfo as_fd{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
      .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
  const VkPhysicalDeviceImageFormatInfo2 image{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
      .pNext = &as_fd,
      .format = format,
      .type = VK_IMAGE_TYPE_2D,
      .tiling = VK_IMAGE_TILING_LINEAR,
      .usage = kExportedUsage};
  VkExternalImageFormatProperties external{VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
  VkImageFormatProperties2 answer{VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2, &external};
  return vkGetPhysicalDeviceImageFormatProperties2(device, &image, &answer) == VK_SUCCESS &&
         (external.externalMemoryProperties.externalMemoryFeatures &
          VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) != 0;
}

bool exports_timeline(VkPhysicalDevice device) {
  const VkSemaphoreTypeCreateInfo timeline{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                           .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkPhysicalDeviceExternalSemaphoreInfo as_fd{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
      .pNext = &timeline,
      .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
  VkExternalSemaphoreProperties answer{VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  vkGetPhysicalDeviceExternalSemaphoreProperties(device, &as_fd, &answer);
  return (answer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) != 0;
}

bool is_alone_in_group(VkInstance instance, VkPhysicalDevice device) {
  std::uint32_t count = 0;
  check(vkEnumeratePhysicalDeviceGroups(instance, &count, nullptr), "listing device groups");
  std::vector<VkPhysicalDeviceGroupProperties> groups(
      count, {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GROUP_PROPERTIES});
  check(vkEnumeratePhysicalDeviceGroups(instance, &count, groups.data()), "listing device groups");
  return std::ranges::any_of(groups, [&](const auto& group) {
    return group.physicalDeviceCount == 1 && group.physicalDevices[0] == device;
  });
}

std::string why_no_export(VkInstance instance, VkPhysicalDevice device) {
  const auto extensions =
      enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr);
  for (const std::string_view name :
       {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME}) {
    if (std::ranges::none_of(extensions, [&](const auto& e) { return e.extensionName == name; })) {
      return formatted("it lacks {}", name);
    }
  }
  for (const VkFormat format : {kSourceFormat, kResultFormat, kMarksFormat}) {
    if (!exports_linear_image(device, format)) return "it cannot export linear float images";
  }
  if (!exports_timeline(device)) return "it cannot export timeline semaphores";
  return is_alone_in_group(instance, device) ? "" : "it is linked to another GPU (SLI)";
}

std::optional<Adapter> describe(VkInstance instance, VkPhysicalDevice device) {
  VkPhysicalDeviceProperties basic{};
  vkGetPhysicalDeviceProperties(device, &basic);
  if (basic.apiVersion < VK_API_VERSION_1_3) return std::nullopt;
  VkPhysicalDeviceVulkan11Properties more{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &more};
  vkGetPhysicalDeviceProperties2(device, &all);

  const auto families =
      enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
  constexpr VkQueueFlags kBoth = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  const auto family_with = [&](VkQueueFlags flags) -> std::optional<std::uint32_t> {
    const auto found = std::ranges::find_if(families, [&](const auto& family) {
      return (family.queueFlags & kBoth) == flags && family.timestampValidBits > 0;
    });
    if (found == families.end()) return std::nullopt;
    return found - families.begin();
  };
  const std::optional<std::uint32_t> graphics_family = family_with(kBoth);
  if (!graphics_family) return std::nullopt;

  return Adapter{.handle = device,
                 .name = basic.deviceName,
                 .uuid = std::to_array(more.deviceUUID),
                 .type = basic.deviceType,
                 .graphics_family = *graphics_family,
                 .compute_family = family_with(VK_QUEUE_COMPUTE_BIT).value_or(*graphics_family),
                 .why_no_export = why_no_export(instance, device),
                 .max_side = static_cast<int>(basic.limits.maxImageDimension2D),
                 .max_allocation = more.maxMemoryAllocationSize,
                 .timestamp_nanoseconds = basic.limits.timestampPeriod};
}

}  // namespace

std::vector<Adapter> find_adapters(const Instance& instance) {
  std::vector<Adapter> adapters;
  for (VkPhysicalDevice device :
       enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance.handle())) {
    if (auto adapter = describe(instance.handle(), device)) adapters.push_back(*adapter);
  }
  return adapters;
}

}  // namespace lumascope::gfx
