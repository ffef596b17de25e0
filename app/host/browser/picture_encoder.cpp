#include "host/browser/picture_encoder.hpp"

#include <algorithm>
#include <cstring>

#include "io/encode/in_memory.hpp"

namespace lumascope::host {
namespace {

/// One step on the way from a good picture to a small one.
struct Grade {
  int quality;
  int shrink;  ///< Only every so-many-th row and column is sent.
};
constexpr Grade kGrades[] = {{90, 1}, {80, 1}, {65, 1}, {45, 1},
                             {60, 2}, {35, 2}, {40, 4}, {30, 8}};

/// PNG is slower than JPEG, and more tiles than this would hold up the next frame.
constexpr std::size_t kMaxExactTiles = 64;
/// Refining goes in steps of this many tiles, so that it overshoots its budget by little.
constexpr std::size_t kTilesPerStep = 8;
constexpr std::size_t kMaxSteps = 3;
/// With a smaller budget than this, the link is slower than deflate at a higher level.
constexpr std::size_t kTightBudget = 100'000;
/// A tile that has not changed for this long is at rest.
constexpr double kRestSeconds = 0.1;

std::string graded_jpeg(gfx::RgbaView rgba, Grade grade) {
  if (grade.shrink == 1) return quick_jpeg(rgba, grade.quality);
  const Size size{ceil_div(rgba.size.width, grade.shrink),
                  ceil_div(rgba.size.height, grade.shrink)};
  std::vector<std::uint8_t> samples(size.pixels() * 4);
  const auto shrunk = View<std::uint8_t, 4>::dense(samples.data(), size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      std::memcpy(shrunk.at({x, y}), rgba.at({x * grade.shrink, y * grade.shrink}), 4);
    }
  }
  return quick_jpeg(shrunk, grade.quality);
}

}  // namespace

std::size_t bytes_in(const Patches& patches) {
  std::size_t bytes = 0;
  for (const Patch& patch : patches) bytes += patch.file.size();
  return bytes;
}

void PictureEncoder::reset() {
  mirror_.forget();
  rough_.clear();
}

Patches PictureEncoder::encode_exactly(const std::vector<Rect>& areas, std::size_t budget) const {
  const int effort = budget < kTightBudget ? 6 : 1;
  Patches patches;
  for (const Rect area : areas)
    patches.push_back({area, quick_png(mirror_.pixels().crop(area), effort)});
  return patches;
}

Patches PictureEncoder::encode_to_fit(const std::vector<Rect>& areas, std::size_t budget) {
  while (true) {
    Patches patches;
    for (const Rect area : areas) {
      patches.push_back({area, graded_jpeg(mirror_.pixels().crop(area), kGrades[grade_])});
    }
    // A near miss is sent as it is, and corrects the grade of the next frame.
    const std::size_t bytes = bytes_in(patches);
    const bool can_shrink = grade_ + 1 < std::size(kGrades);
    if (bytes > budget && can_shrink) ++grade_;
    if (bytes < budget / 2 && grade_ > 0) --grade_;
    if (bytes <= budget * 3 / 2 || !can_shrink) return patches;
  }
}

Patches PictureEncoder::encode_changes(gfx::ReadBackTarget::Frame frame, std::size_t budget) {
  const std::vector<int> changed = mirror_.update(frame->pixels());
  frame.reset();
  rough_.resize(mirror_.tile_count());
  const std::vector<Rect> areas = mirror_.areas_of(changed);

  if (changed.size() <= kMaxExactTiles) {
    Patches patches = encode_exactly(areas, budget);
    if (bytes_in(patches) <= budget) {
      for (const int tile : changed) rough_[tile].reset();
      return patches;
    }
  }
  for (const int tile : changed) rough_[tile] = Stopwatch();
  return encode_to_fit(areas, budget);
}

std::vector<int> PictureEncoder::resting_tiles() const {
  std::vector<int> tiles;
  for (int tile = 0; const std::optional<Stopwatch>& since_change : rough_) {
    if (since_change && since_change->seconds() >= kRestSeconds) tiles.push_back(tile);
    ++tile;
  }
  return tiles;
}

void PictureEncoder::refine(Patches& patches, std::size_t budget) {
  const std::vector<int> resting = resting_tiles();
  std::span tiles(resting.data(), std::min(resting.size(), kTilesPerStep * kMaxSteps));
  while (!tiles.empty()) {
    const std::span step = tiles.first(std::min(tiles.size(), kTilesPerStep));
    std::ranges::move(encode_exactly(mirror_.areas_of(step), budget), std::back_inserter(patches));
    for (const int tile : step) rough_[tile].reset();
    tiles = tiles.subspan(step.size());
    if (bytes_in(patches) >= budget) return;
  }
}

}  // namespace lumascope::host
