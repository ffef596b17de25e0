#pragma once

#include <span>

#include "gfx/vulkan.hpp"

namespace lumascope::gfx {

/// With LUMASCOPE_VALIDATE set, the validation layers are required and their messages counted.
int validation_message_count();

/// The connection to the Vulkan drivers.
class Instance {
 public:
  /// Has at least one device, or throws DeviceError with the remedy. Those of the `extensions`
  /// that no driver offers are left out.
  explicit Instance(std::span<const char* const> extensions = {});

  VkInstance handle() const { return instance_.get(); }

 private:
  bool try_create(std::vector<const char*> extensions);

  struct InstanceDeleter {
    void operator()(VkInstance instance) const { vkDestroyInstance(instance, nullptr); }
  };
  static void destroy_messenger(VkInstance instance, VkDebugUtilsMessengerEXT messenger,
                                const VkAllocationCallbacks* allocator);

  std::unique_ptr<VkInstance_T, InstanceDeleter> instance_;
  Owned<VkDebugUtilsMessengerEXT, destroy_messenger, VkInstance> messenger_;
};

}  // namespace lumascope::gfx
