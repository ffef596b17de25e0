#pragma once

#include <array>

#include "gfx/target.hpp"

namespace lumascope::gfx {

/// The target that has the Vulkan driver put each frame on a window.
class Swapchain final : public Target {
 public:
  /// Throws DeviceError if the device cannot present to the surface.
  Swapchain(const Gpu& gpu, VkSurfaceKHR surface);
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  ~Swapchain() override { gpu_.drain(); }

  /// What the window wants now. A change takes effect at the next frame.
  void configure(Size framebuffer, bool vsync);
  /// Makes the change take effect now. False if the window has no area.
  bool rebuild();

  std::optional<Size> acquire(std::uint32_t slot) override;
  void record(Submission& submission, const Image& frame) override;
  void present() override;

 private:
  VkSurfaceFormatKHR choose_format() const;
  VkPresentModeKHR choose_mode() const;

  const Gpu& gpu_;
  VkSurfaceKHR surface_;
  Size framebuffer_;
  bool vsync_ = true;
  bool outdated_ = true;

  Size size_;
  std::array<Semaphore, kFramesInFlight> acquired_;
  /// One an image, not one a slot: only acquiring that image again shows that its present is over.
  std::vector<Semaphore> drawn_;
  Owned<VkSwapchainKHR, vkDestroySwapchainKHR> swapchain_;
  std::vector<VkImage> images_;
  std::uint32_t slot_ = 0;
  std::uint32_t image_ = 0;
};

}  // namespace lumascope::gfx
