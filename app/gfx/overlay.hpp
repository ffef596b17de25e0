#pragma once

#include "gfx/image.hpp"

namespace lumascope::gfx {

inline constexpr VkFormat kFrameFormat = VK_FORMAT_R8G8B8A8_UNORM;

/// The Dear ImGui context and its Vulkan renderer. There is one at a time.
class Overlay {
 public:
  explicit Overlay(const Gpu& gpu);
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay();

  /// Starts a Dear ImGui frame whose units are the frame's pixels.
  static void begin(Size frame);
  /// Ends it, and draws it over what `frame` holds.
  static void record(VkCommandBuffer commands, const Image& frame);
};

}  // namespace lumascope::gfx
