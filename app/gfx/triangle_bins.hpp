#pragma once

#include <imgui.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/size.hpp"

namespace lumascope::gfx {

/// Dear ImGui's triangles, listed by the tiles of the frame that they may touch: the input of
/// shaders/overlay.comp. The triangles come first, then words.
class TriangleBins {
 public:
  /// A run of triangles with one texture. Its words are three for each tile (corner, first entry,
  /// end of entries), then the entries: numbers of triangles, in drawing order.
  struct Layer {
    std::uint32_t first_word;
    std::uint32_t tiles;
    ImTextureID texture;
  };

  void fill(const ImDrawData& data, Size frame);

  std::span<const Layer> layers() const { return layers_; }
  std::size_t bytes() const;
  void copy_to(std::span<std::byte> buffer) const;

 private:
  struct Triangle {
    std::array<ImDrawVert, 3> corners;  ///< Clockwise.
    std::uint32_t first_pixel;
    std::uint32_t last_pixel;
  };

  void add(std::array<ImDrawVert, 3> corners, const ImVec4& clip);
  void close_layer(ImTextureID texture);
  std::uint32_t next_word() const;

  Size frame_;
  int columns_ = 0;
  std::uint32_t triangle_words_ = 0;
  std::vector<Triangle> triangles_;
  std::vector<std::vector<std::uint32_t>> bins_;  ///< One a tile, kept for their capacity.
  std::vector<int> used_bins_;
  std::vector<std::uint32_t> words_;
  std::vector<Layer> layers_;
};

}  // namespace lumascope::gfx
