#include "core/size.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace lumascope {

Size checked_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) throw InputError("a size of {}×{} has no pixels", width, height);
  if (width > kMaxSide || height > kMaxSide || width * height > kMaxPixels) {
    throw InputError("{}×{} is too large: the limits are 65,535 pixels a side and 2^30 pixels",
                     width, height);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Size parse_size(std::string_view text) {
  // "×" is how sizes are printed, so it is what gets pasted back.
  std::string_view first = text;
  std::string_view second = text;
  for (const std::string_view cross : {"x", "X", "×"}) {
    if (const auto at = text.find(cross); at != std::string_view::npos) {
      first = text.substr(0, at);
      second = text.substr(at + cross.size());
    }
  }
  const auto width = parse_number<std::int64_t>(first);
  const auto height = parse_number<std::int64_t>(second);
  if (!width || !height) throw InputError("'{}' is not a size: write WxH, or N for NxN", text);
  return checked_size(*width, *height);
}

std::string to_string(Size size) {
  return formatted("{}×{}", size.width, size.height);
}

}  // namespace lumascope
