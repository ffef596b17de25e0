#include "gfx/image.hpp"

#include <algorithm>

namespace lumascope::gfx {

Image::Image(const Gpu& gpu, const ImageSpec& spec) : size_(spec.size), layers_(spec.layers) {
  const Adapter& adapter = gpu.adapter();
  const VkImageTiling tiling = spec.exported ? VK_IMAGE_TILING_LINEAR : VK_IMAGE_TILING_OPTIMAL;
  VkImageFormatProperties limits{};
  check(vkGetPhysicalDeviceImageFormatProperties(adapter.handle, spec.format, VK_IMAGE_TYPE_2D,
                                                 tiling, spec.usage, 0, &limits),
        "vkGetPhysicalDeviceImageFormatProperties");
  const int max_side =
      std::min<std::int64_t>({adapter.max_side, limits.maxExtent.width, limits.maxExtent.height});
  if (size_.width > max_side || size_.height > max_side) {
    throw CapacityError("{} is too large to show: {} takes images up to {} pixels a side",
                        to_string(size_), adapter.name, max_side);
  }
  constexpr auto kAsFd = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
  const VkExternalMemoryImageCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, .handleTypes = kAsFd};
  create(image_, vkCreateImage, gpu.device(),
         {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
          .pNext = spec.exported ? &external : nullptr,
          .imageType = VK_IMAGE_TYPE_2D,
          .format = spec.format,
          .extent = extent_of(size_),
          .mipLevels = 1,
          .arrayLayers = layers_,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .tiling = tiling,
          .usage = spec.usage});

  VkMemoryRequirements requirements{};
  vkGetImageMemoryRequirements(gpu.device(), handle(), &requirements);
  // NVIDIA's driver maps an allocation with large pages only if it is a whole number of them. With
  // small ones, a kernel on a large image takes 30% longer.
  constexpr VkDeviceSize kLargePageBytes = 2 << 20;
  if (spec.exported) requirements.size = round_up(requirements.size, kLargePageBytes);
  const VkExportMemoryAllocateInfo exportable{
      .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, .handleTypes = kAsFd};
  const VkMemoryDedicatedAllocateInfo dedicated{
      .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
      .pNext = spec.exported ? &exportable : nullptr,
      .image = handle()};
  memory_ = gpu.allocate(requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0, &dedicated);
  allocated_bytes_ = requirements.size;
  check(vkBindImageMemory(gpu.device(), handle(), memory(), 0), "vkBindImageMemory");

  create(view_, vkCreateImageView, gpu.device(),
         {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
          .image = handle(),
          .viewType = layers_ == 1 ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
          .format = spec.format,
          .subresourceRange = kWholeImage});
}

HostBuffer::HostBuffer(const Gpu& gpu, std::size_t bytes, VkMemoryPropertyFlags preferred) {
  create(buffer_, vkCreateBuffer, gpu.device(),
         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
          .size = bytes,
          .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                   VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
  VkMemoryRequirements requirements{};
  vkGetBufferMemoryRequirements(gpu.device(), handle(), &requirements);
  memory_ = gpu.allocate(requirements,
                         VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                         preferred);
  check(vkBindBufferMemory(gpu.device(), handle(), memory_.get(), 0), "vkBindBufferMemory");
  void* mapped = nullptr;
  check(vkMapMemory(gpu.device(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
  bytes_ = {static_cast<std::byte*>(mapped), bytes};
}

void barrier(VkCommandBuffer commands, std::initializer_list<VkImage> images, Transition change) {
  std::vector<VkImageMemoryBarrier2> barriers;
  for (VkImage image : images) {
    barriers.push_back({.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                        .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                        .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                        .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                        .oldLayout = change.from,
                        .newLayout = change.to,
                        .srcQueueFamilyIndex = change.from_family,
                        .dstQueueFamilyIndex = change.to_family,
                        .image = image,
                        .subresourceRange = kWholeImage});
  }
  const VkDependencyInfo dependency{
      .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
      .imageMemoryBarrierCount = static_cast<std::uint32_t>(barriers.size()),
      .pImageMemoryBarriers = barriers.data()};
  vkCmdPipelineBarrier2(commands, &dependency);
}

void copy_to_host(VkCommandBuffer commands, const Image& image, const HostBuffer& buffer) {
  barrier(commands, {image.handle()});
  const VkBufferImageCopy all{.imageSubresource = kFirstLayer,
                              .imageExtent = extent_of(image.size())};
  vkCmdCopyImageToBuffer(commands, image.handle(), VK_IMAGE_LAYOUT_GENERAL, buffer.handle(), 1,
                         &all);
  const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &to_host, 0, nullptr, 0, nullptr);
}

HostBuffer read_back(const Gpu& gpu, VkCommandBuffer commands, const Image& image,
                     std::size_t pixel_bytes) {
  HostBuffer buffer(gpu, image.size().pixels() * pixel_bytes);
  copy_to_host(commands, image, buffer);
  return buffer;
}

}  // namespace lumascope::gfx
