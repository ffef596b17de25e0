#pragma once

#include <functional>

#include "gfx/adapter.hpp"

namespace lumascope::gfx {

/// Commands, and the semaphores around them.
struct Submission {
  VkCommandBuffer commands = nullptr;
  std::vector<VkSemaphoreSubmitInfo> waits;
  std::vector<VkSemaphoreSubmitInfo> signals;

  /// `value` is for timelines.
  void wait_for(VkSemaphore semaphore, std::uint64_t value = 0) {
    waits.push_back(at(semaphore, value));
  }
  void signal(VkSemaphore semaphore, std::uint64_t value = 0) {
    signals.push_back(at(semaphore, value));
  }

 private:
  static VkSemaphoreSubmitInfo at(VkSemaphore semaphore, std::uint64_t value) {
    return {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
            .semaphore = semaphore,
            .value = value,
            .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
  }
};

/// A Vulkan device and its one queue.
class Gpu {
 public:
  struct Needs {
    bool presents = false;
    bool exports = false;
  };
  /// The instance that found the adapter must outlive this.
  Gpu(Adapter adapter, Needs needs);

  const Adapter& adapter() const { return adapter_; }
  VkDevice device() const { return device_.get(); }
  VkQueue queue() const { return queue_; }
  std::uint32_t queue_family() const { return queue_family_; }

  /// Takes a memory type with the `preferred` properties too, if there is one.
  Memory allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags required,
                  VkMemoryPropertyFlags preferred, const void* extensions = nullptr) const;
  Semaphore make_semaphore(VkSemaphoreType type, const void* extensions = nullptr) const;
  /// Freed with the device.
  VkCommandBuffer make_commands() const;

  static Submission begin(VkCommandBuffer commands);
  void submit(const Submission& submission, VkFence fence) const;
  /// Records and submits, then waits for that and all earlier work.
  void run_now(const std::function<void(Submission&)>& record) const;
  /// Waits for all work. It is for destructors, so it reports a failure instead of throwing.
  void drain() const noexcept;

 private:
  struct DeviceDeleter {
    void operator()(VkDevice device) const { vkDestroyDevice(device, nullptr); }
  };

  Adapter adapter_;
  std::uint32_t queue_family_;
  std::unique_ptr<VkDevice_T, DeviceDeleter> device_;
  VkQueue queue_ = nullptr;
  Owned<VkCommandPool, vkDestroyCommandPool> pool_;
  VkCommandBuffer immediate_ = nullptr;
};

}  // namespace lumascope::gfx
