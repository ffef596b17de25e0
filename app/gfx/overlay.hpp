#pragma once

#include <array>

#include "gfx/pipeline.hpp"
#include "gfx/target.hpp"

struct ImDrawData;
struct ImTextureData;

namespace lumascope::gfx {

inline constexpr VkFormat kFrameFormat = VK_FORMAT_R8G8B8A8_UNORM;

/// The Dear ImGui context and a renderer for it. There is one at a time.
/// Dear ImGui's own Vulkan renderer maps and unmaps its buffers every frame, which on NVIDIA's
/// driver can take longer than all the rest of a frame.
class Overlay {
 public:
  explicit Overlay(const Gpu& gpu);
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay();

  /// Starts a Dear ImGui frame whose units are the frame's pixels.
  static void begin(Size frame);
  /// Ends it, and draws it over what `frame` holds.
  void record(VkCommandBuffer commands, std::uint32_t slot, const Image& frame);

 private:
  void update_texture(ImTextureData& texture);
  void bind_triangles(VkCommandBuffer commands, std::uint32_t slot, const ImDrawData& data);
  void draw(VkCommandBuffer commands, const ImDrawData& data, Size frame) const;

  const Gpu& gpu_;
  /// Font atlases. A grown one replaces the last, which stays for the frames in flight.
  std::array<std::unique_ptr<Image>, 16> textures_;
  std::array<std::unique_ptr<HostBuffer>, kFramesInFlight> triangles_;
  Bindings bindings_;
  Pipeline pipeline_;
};

}  // namespace lumascope::gfx
