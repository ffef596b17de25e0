#pragma once

#include <vulkan/vulkan.h>

#include <memory>
#include <source_location>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace lumascope::gfx {

/// Throws DeviceError, or CapacityError for want of memory, naming the call and its place.
/// A timeout means a lost device, since every wait is given kTimeoutNanoseconds.
void check(VkResult result, std::string_view call,
           std::source_location place = std::source_location::current());

inline constexpr std::uint64_t kTimeoutNanoseconds = kDeviceTimeoutSeconds * 1'000'000'000ULL;

template <auto Destroy, class Parent>
struct Deleter {
  Parent parent{};
  template <class T>
  void operator()(T* handle) const {
    Destroy(parent, handle, nullptr);
  }
};

/// The one owner of a Vulkan handle. Members of this type go in the order of their making.
template <class Handle, auto Destroy, class Parent = VkDevice>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Deleter<Destroy, Parent>>;

using Fence = Owned<VkFence, vkDestroyFence>;
using Semaphore = Owned<VkSemaphore, vkDestroySemaphore>;
using Memory = Owned<VkDeviceMemory, vkFreeMemory>;

/// Makes `owner` own what a vkCreate or vkAllocate function makes from `info`.
template <class Owner, class Info, class Handle>
void create(Owner& owner,
            VkResult (*function)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
            VkDevice device, const std::type_identity_t<Info>& info,
            std::source_location place = std::source_location::current()) {
  Handle handle{};
  check(function(device, &info, nullptr, &handle), "making an object", place);
  owner = Owner(handle, {device});
}

/// Vulkan's idiom of asking for a count and then for the items.
template <class T, class Function, class... Args>
std::vector<T> enumerate(Function function, Args... args) {
  std::uint32_t count = 0;
  std::vector<T> items;
  for (const bool fetch : {false, true}) {
    if constexpr (std::is_void_v<decltype(function(args..., &count, nullptr))>) {
      function(args..., &count, fetch ? items.data() : nullptr);
    } else {
      check(function(args..., &count, fetch ? items.data() : nullptr), "listing");
    }
    items.resize(count);
  }
  return items;
}

}  // namespace lumascope::gfx
