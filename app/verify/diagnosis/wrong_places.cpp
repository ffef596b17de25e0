#include "verify/diagnosis/wrong_places.hpp"

#include <numeric>

#include "core/text.hpp"

namespace lumascope {
namespace {

/// How many pixels are wrong at each place along a line, which starts at `first`.
struct Profile {
  int first = 0;
  std::vector<double> counts;

  /// The shortest shift that lays it nearly onto itself; 0 if there is none.
  int period(int longest) const {
    const auto length = static_cast<int>(counts.size());
    const double mean = std::reduce(counts.begin(), counts.end()) / length;
    double variance = 0;
    for (const double count : counts) variance += (count - mean) * (count - mean) / length;
    if (variance < 1e-9) return 0;
    // About 1 between counts that have nothing to do with each other.
    const auto misfit = [&](int shift) {
      double sum = 0;
      for (int i = shift; i < length; ++i)
        sum += (counts[i] - counts[i - shift]) * (counts[i] - counts[i - shift]);
      return sum / (length - shift) / (2 * variance);
    };
    // A wide seam fits itself after a small shift too, so the fit must first have been lost.
    bool was_lost = false;
    for (int shift = 1; shift <= std::min(longest, length / 2); ++shift) {
      const double now = misfit(shift);
      if (was_lost && now < 0.3 && now <= misfit(shift + 1)) return shift;
      was_lost |= now > 0.5;
    }
    return 0;
  }

  /// Whether the errors are at the ends of tiles of this length, and not in their middle.
  bool has_seams(int tile) const {
    std::vector<double> folded(tile);
    for (std::size_t i = 0; i < counts.size(); ++i) folded[(first + i) % tile] += counts[i];
    return tile >= 4 && folded[tile / 2] < std::max(folded.front(), folded.back()) / 1.2;
  }
};

}  // namespace

Border Border::around(PixelMask marked) {
  const auto [width, height] = marked.size;
  Border border;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (*marked.at({x, y}) == 0) continue;
      const bool is_at_side = std::min(x, width - 1 - x) < kWidestBorder;
      const bool is_at_end = std::min(y, height - 1 - y) < kWidestBorder;
      if (!is_at_side && !is_at_end) return {};
      // Near a corner, a pixel could belong to either edge.
      if (is_at_side && is_at_end) continue;
      if (x < kWidestBorder) border.left = std::max(border.left, x + 1);
      if (width - x <= kWidestBorder) border.right = std::max(border.right, width - x);
      if (y < kWidestBorder) border.top = std::max(border.top, y + 1);
      if (height - y <= kWidestBorder) border.bottom = std::max(border.bottom, height - y);
    }
  }
  return border;
}

std::string to_string(const Border& border) {
  if (border.is_even()) return counted(border.left, "pixel") + " wide on all four sides";
  Sentences sides;
  for (const auto& [width, side] : {std::pair{border.left, "left"},
                                    {border.right, "right"},
                                    {border.top, "top"},
                                    {border.bottom, "bottom"}}) {
    if (width == 0) continue;
    sides.push_back(formatted(
        "{} at the {}", sides.empty() ? counted(width, "pixel") + " wide" : grouped(width), side));
  }
  return join(sides, sides.size() == 2 ? " and " : ", ");
}

std::string explain_seams(PixelMask wrong) {
  const auto [width, height] = wrong.size;
  if (std::min(width, height) < 3 * kWidestBorder) return "";
  Profile columns{kWidestBorder, std::vector<double>(width - 2 * kWidestBorder)};
  Profile rows{kWidestBorder, std::vector<double>(height - 2 * kWidestBorder)};
  for (int y = kWidestBorder; y < height - kWidestBorder; ++y) {
    for (int x = kWidestBorder; x < width - kWidestBorder; ++x) {
      columns.counts[x - kWidestBorder] += *wrong.at({x, y});
      rows.counts[y - kWidestBorder] += *wrong.at({x, y});
    }
  }
  Sentences periods;
  bool has_seams = true;
  const auto look_along = [&](const Profile& profile, int longest, const char* unit) {
    const int period = profile.period(longest);
    if (period == 0) return;
    periods.push_back(formatted("every {} {}", period, unit));
    has_seams &= profile.has_seams(period);
  };
  // Tiles of an image that is taken as one long row lie elsewhere in each row. They show at the
  // same period in the columns too, but only as a ripple of a pixel or two.
  const auto is_marked = [](const Profile& profile) {
    const auto [least, most] = std::ranges::minmax(profile.counts);
    return most > 1.2 * least + 4;
  };
  if (is_marked(columns)) look_along(columns, 1024, "columns");
  if (is_marked(rows)) look_along(rows, 1024, "rows");
  if (periods.empty()) {
    const int length = std::min(16384, (height - 2 * kWidestBorder) * width);
    const std::uint8_t* start = wrong.row(kWidestBorder);
    look_along({kWidestBorder * width, {start, start + length}}, std::min(width - 2, 4096),
               "pixels, counted through the image");
  }
  if (periods.empty()) return "";
  if (!has_seams) return formatted("The errors repeat {}.", join(periods, " and "));
  return formatted(
      "The errors lie along tile seams, {}. Look for a halo that is not loaded, or a tile that is "
      "used before __syncthreads().",
      join(periods, " and "));
}

}  // namespace lumascope
