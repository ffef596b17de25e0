#pragma once

#include <span>
#include <vector>

#include "gfx/read_back_target.hpp"

namespace lumascope::host {

/// A copy of what a far display has been given, kept to find the parts that a new frame changes.
/// It is divided into square tiles, which are numbered row by row.
class Mirror {
 public:
  static constexpr int kTileSide = 64;

  /// Takes on `frame`, and returns the tiles that changed, in order. A new size changes them all.
  std::vector<int> update(gfx::RgbaView frame);
  /// For a display that has lost its picture: the next update changes every tile.
  void forget() { size_ = {}; }

  gfx::RgbaView pixels() const { return gfx::RgbaView::dense(rgba_.data(), size_); }
  int tile_count() const { return columns() * ceil_div(size_.height, kTileSide); }
  /// A few rectangles that cover just these tiles, which must be in order.
  std::vector<Rect> areas_of(std::span<const int> tiles) const;

 private:
  int columns() const { return ceil_div(size_.width, kTileSide); }
  Rect area_of(int tile) const;

  Size size_;
  std::vector<std::uint8_t> rgba_;
};

}  // namespace lumascope::host
