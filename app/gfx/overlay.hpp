#pragma once

#include <array>

#include "gfx/pipeline.hpp"
#include "gfx/target.hpp"
#include "gfx/triangle_bins.hpp"

namespace lumascope::gfx {

/// The Dear ImGui context and a renderer for it. There is one at a time.
/// It rasterises in a compute shader, because users' kernels crash: on an H100, once any process
/// has hit an illegal address, draws through the graphics pipeline can hang while compute goes on.
class Overlay {
 public:
  explicit Overlay(const Gpu& gpu);
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay();

  /// Starts a Dear ImGui frame whose units are the frame's pixels.
  static void begin(Size frame);
  /// Ends it, and gets its triangles ready. This is most of the host's work.
  void end(std::uint32_t slot, const Image& frame);
  /// Draws them over what `frame` holds.
  void record(VkCommandBuffer commands, std::uint32_t slot, const Image& frame);

 private:
  void update_texture(ImTextureData& texture);
  void upload_triangles(std::uint32_t slot, const Image& frame);

  const Gpu& gpu_;
  /// Font atlases. A grown one replaces the last, which stays for the frames in flight.
  std::array<std::unique_ptr<Image>, 16> textures_;
  TriangleBins bins_;
  std::array<std::unique_ptr<HostBuffer>, kFramesInFlight> triangles_;
  Bindings bindings_;  ///< A set for each texture in each slot.
  Pipeline pipeline_;
};

}  // namespace lumascope::gfx
