#include "verify/diagnosis/probe.hpp"
#include "verify/diagnosis/unwritten.hpp"

namespace lumascope {
namespace {

/// Whether each pixel is unwritten, in rows.
using Mask = std::vector<char>;

std::string describe_margins(const Mask& mask, Size size) {
  Point first{size.width, size.height};
  Point last{-1, -1};
  for (std::uint32_t pixel = 0; pixel < mask.size(); ++pixel) {
    if (mask[pixel] != 0) continue;
    const Point at = pixel_position(pixel, size);
    first = {std::min(first.x, at.x), std::min(first.y, at.y)};
    last = {std::max(last.x, at.x), std::max(last.y, at.y)};
  }
  const Size written{last.x + 1 - first.x, last.y + 1 - first.y};
  if (last.x < 0 || std::ranges::count(mask, 0) != written.pixels()) return "";

  Sentences margins;
  int widest = 0;
  const auto add = [&](int count, const char* line, const char* side) {
    if (count > 0) margins.push_back(formatted("{} at the {}", counted(count, line), side));
    widest = std::max(widest, count);
  };
  add(first.x, "column", "left");
  add(size.width - 1 - last.x, "column", "right");
  add(first.y, "row", "top");
  add(size.height - 1 - last.y, "row", "bottom");
  return formatted("At {} it leaves unwritten {}{}.", to_string(size), join(margins, ", "),
                   widest == 1 ? ": the usual cause is a bounds test that is off by one" : "");
}

/// "Of every 4 pixels, 3 are left unwritten", if the flags repeat.
std::string describe_period(const Mask& flags, const char* noun) {
  for (std::int64_t period = 2; 3 * period <= std::ssize(flags); ++period) {
    // The last period may be cut short, or left to other code.
    if (!std::equal(flags.begin() + period, flags.end() - period, flags.begin())) continue;
    const std::int64_t left = std::count(flags.begin(), flags.begin() + period, 1);
    if (left == 0 || left == period) return "";
    return formatted(
        "Of every {} {}, {} {} left unwritten: the index advances by more than is written.", period,
        noun, left, left == 1 ? "is" : "are");
  }
  return "";
}

}  // namespace

std::string describe_unwritten_shape(GrayView shown) {
  const Size size = shown.size;
  Mask mask;
  std::transform(shown.row(0), shown.row(size.height), std::back_inserter(mask), is_poison);
  if (std::ranges::count(mask, 1) == 0) return "";
  if (std::string margins = describe_margins(mask, size); !margins.empty()) return margins;

  Mask rows;
  for (int y = 0; y < size.height; ++y) rows.push_back(mask[y * size.width]);
  const auto is_as_its_row = [&](int pixel) { return mask[pixel] == rows[pixel / size.width]; };
  if (std::ranges::all_of(std::views::iota(0, static_cast<int>(mask.size())), is_as_its_row))
    return describe_period(rows, "rows");
  if (std::equal(mask.begin() + size.width, mask.end(), mask.begin()))
    return describe_period({mask.begin(), mask.begin() + size.width}, "columns");
  return describe_period(mask, "pixels");
}

}  // namespace lumascope
