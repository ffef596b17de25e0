#pragma once

#include <optional>
#include <string>

#include "core/stopwatch.hpp"
#include "host/mirror.hpp"

namespace lumascope::host {

/// A PNG or JPEG file, to be drawn so that it fills `area`.
struct Patch {
  Rect area;
  std::string file;
};
using Patches = std::vector<Patch>;

std::size_t bytes_in(const Patches& patches);

/// Keeps one tab's picture up to date in few bytes. Small changes go exactly. Large ones go as
/// JPEG, as good as the link allows, and each tile that then stays still is sent again exactly.
class PictureEncoder {
 public:
  /// The parts of `frame` that the tab lacks, in about `budget` bytes. It lets go of the frame as
  /// early as it can.
  Patches encode_changes(gfx::ReadBackTarget::Frame frame, std::size_t budget);
  /// Adds exact patches for tiles that have come to rest: a few at least, if there are any, and
  /// more while all the `patches` are within `budget`.
  void refine(Patches& patches, std::size_t budget);
  bool can_refine() const { return !resting_tiles().empty(); }

  Size size() const { return mirror_.pixels().size; }
  /// Starts again, as for a tab that has no picture.
  void reset();

 private:
  Patches encode_exactly(const std::vector<Rect>& areas, std::size_t budget) const;
  Patches encode_to_fit(const std::vector<Rect>& areas, std::size_t budget);
  std::vector<int> resting_tiles() const;

  Mirror mirror_;
  /// For each tile that the tab has only roughly, the time since it last changed.
  std::vector<std::optional<Stopwatch>> rough_;
  std::size_t grade_ = 0;  ///< Of the JPEGs; 0 is the best.
};

}  // namespace lumascope::host
