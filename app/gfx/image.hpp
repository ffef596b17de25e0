#pragma once

#include <cstddef>
#include <span>

#include "core/size.hpp"
#include "gfx/gpu.hpp"

namespace lumascope::gfx {

struct ImageSpec {
  Size size;
  VkFormat format{};
  VkImageUsageFlags usage = 0;
  std::uint32_t layers = 1;
  bool exported = false;  ///< Linear, in memory that can leave as a file descriptor.
};

/// An image in a dedicated allocation, and a view of it. Images stay in the GENERAL layout.
class Image {
 public:
  /// Throws CapacityError if it is too large for the device.
  Image(const Gpu& gpu, const ImageSpec& spec);

  Size size() const { return size_; }
  std::uint32_t layers() const { return layers_; }
  VkImage handle() const { return image_.get(); }
  VkImageView view() const { return view_.get(); }
  VkDeviceMemory memory() const { return memory_.get(); }
  VkDeviceSize allocated_bytes() const { return allocated_bytes_; }

 private:
  Size size_;
  std::uint32_t layers_;
  VkDeviceSize allocated_bytes_ = 0;
  Memory memory_;
  Owned<VkImage, vkDestroyImage> image_;
  Owned<VkImageView, vkDestroyImageView> view_;
};

/// A buffer that the host keeps mapped: for copies to and from images, and the UI's triangles.
class HostBuffer {
 public:
  HostBuffer(const Gpu& gpu, std::size_t bytes,
             VkMemoryPropertyFlags preferred = VK_MEMORY_PROPERTY_HOST_CACHED_BIT);

  VkBuffer handle() const { return buffer_.get(); }
  std::span<std::byte> bytes() const { return bytes_; }

 private:
  Memory memory_;
  Owned<VkBuffer, vkDestroyBuffer> buffer_;
  std::span<std::byte> bytes_;
};

constexpr VkExtent3D extent_of(Size size) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height), 1};
}

inline constexpr VkImageSubresourceLayers kFirstLayer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
inline constexpr VkImageSubresourceRange kWholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0,
                                                     VK_REMAINING_ARRAY_LAYERS};

struct Transition {
  VkImageLayout from = VK_IMAGE_LAYOUT_GENERAL;
  VkImageLayout to = VK_IMAGE_LAYOUT_GENERAL;
  std::uint32_t from_family = VK_QUEUE_FAMILY_IGNORED;
  std::uint32_t to_family = VK_QUEUE_FAMILY_IGNORED;
};
inline constexpr Transition kDiscard{.from = VK_IMAGE_LAYOUT_UNDEFINED};

/// Orders all later commands after all earlier ones. A frame is a short chain of passes that each
/// need the one before, so finer masks would gain nothing.
void barrier(VkCommandBuffer commands, std::initializer_list<VkImage> images,
             Transition change = {});

/// Copies the first layer to a buffer, densely, and makes it readable once the work is done.
void copy_to_host(VkCommandBuffer commands, const Image& image, const HostBuffer& buffer);
/// The same, to a new buffer.
HostBuffer read_back(const Gpu& gpu, VkCommandBuffer commands, const Image& image,
                     std::size_t pixel_bytes);

}  // namespace lumascope::gfx
