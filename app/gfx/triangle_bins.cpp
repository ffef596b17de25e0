#include "gfx/triangle_bins.hpp"

#include <algorithm>
#include <cmath>

#include "constants.h"

namespace lumascope::gfx {
namespace {

constexpr Size kTile{kOverlayTileWidth, kOverlayTileHeight};

std::uint32_t pack_point(int x, int y) {
  return static_cast<std::uint32_t>(y) << 16 | x;
}

/// The first and last pixel, along one axis, that a triangle may cover.
std::pair<int, int> pixels_under(std::initializer_list<float> corners, float clip_begin,
                                 float clip_end, float frame_end) {
  const auto [low, high] = std::minmax(corners);
  const auto whole = [&](float at) { return static_cast<int>(std::clamp(at, 0.0F, frame_end)); };
  return {whole(std::max(clip_begin, low + 0.49F)), whole(std::min(clip_end, high + 0.51F)) - 1};
}

}  // namespace

void TriangleBins::fill(const ImDrawData& data, Size frame) {
  frame_ = frame;
  columns_ = ceil_div(frame.width, kTile.width);
  bins_.resize(columns_ * ceil_div(frame.height, kTile.height));
  triangle_words_ = data.TotalIdxCount / 3 * sizeof(Triangle) / sizeof(std::uint32_t);
  triangles_.clear();
  words_.clear();
  layers_.clear();

  ImTextureID texture = ImTextureID_Invalid;
  for (const ImDrawList* list : data.CmdLists) {
    for (const ImDrawCmd& batch : list->CmdBuffer) {
      if (batch.ElemCount == 0) continue;
      if (batch.GetTexID() != texture) close_layer(texture);
      texture = batch.GetTexID();
      const ImDrawVert* vertices = list->VtxBuffer.Data + batch.VtxOffset;
      const ImDrawIdx* indices = list->IdxBuffer.Data + batch.IdxOffset;
      for (unsigned i = 0; i < batch.ElemCount; i += 3) {
        add({vertices[indices[i]], vertices[indices[i + 1]], vertices[indices[i + 2]]},
            batch.ClipRect);
      }
    }
  }
  close_layer(texture);
}

void TriangleBins::add(std::array<ImDrawVert, 3> corners, const ImVec4& clip) {
  const ImVec2 a = corners[0].pos, b = corners[1].pos, c = corners[2].pos;
  const float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  if (!std::isnormal(area)) return;
  if (area < 0) std::swap(corners[1], corners[2]);
  const auto [left, right] = pixels_under({a.x, b.x, c.x}, clip.x, clip.z, frame_.width);
  const auto [top, bottom] = pixels_under({a.y, b.y, c.y}, clip.y, clip.w, frame_.height);
  if (left > right || top > bottom) return;

  for (int row = top / kTile.height; row <= bottom / kTile.height; ++row) {
    for (int column = left / kTile.width; column <= right / kTile.width; ++column) {
      const int bin = row * columns_ + column;
      if (bins_[bin].empty()) used_bins_.push_back(bin);
      bins_[bin].push_back(triangles_.size());
    }
  }
  triangles_.push_back({corners, pack_point(left, top), pack_point(right, bottom)});
}

void TriangleBins::close_layer(ImTextureID texture) {
  if (used_bins_.empty()) return;
  const auto tiles = static_cast<std::uint32_t>(used_bins_.size());
  layers_.push_back({next_word(), tiles, texture});
  std::size_t header = words_.size();
  words_.resize(header + 3 * tiles);
  for (const int bin : used_bins_) {
    words_[header++] = pack_point(bin % columns_ * kTile.width, bin / columns_ * kTile.height);
    words_[header++] = next_word();
    words_.insert(words_.end(), bins_[bin].begin(), bins_[bin].end());
    words_[header++] = next_word();
    bins_[bin].clear();
  }
  used_bins_.clear();
}

std::uint32_t TriangleBins::next_word() const {
  return triangle_words_ + words_.size();
}

std::size_t TriangleBins::bytes() const {
  return next_word() * sizeof(std::uint32_t);
}

void TriangleBins::copy_to(std::span<std::byte> buffer) const {
  std::ranges::copy(std::as_bytes(std::span(triangles_)), buffer.begin());
  std::ranges::copy(std::as_bytes(std::span(words_)),
                    buffer.begin() + triangle_words_ * sizeof(std::uint32_t));
}

}  // namespace lumascope::gfx
