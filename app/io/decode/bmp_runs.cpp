#include "io/decode/bmp_runs.hpp"

#include "core/error.hpp"
#include "io/decode/decoders.hpp"

namespace lumascope {
namespace {

// A count of zero is followed by one of these, or else by the length of a stretch without runs.
constexpr int kEndOfRow = 0;
constexpr int kEndOfBitmap = 1;
constexpr int kJump = 2;

/// Reads the indices of one row. Returns whether the bitmap ends with it.
bool read_indices(InputFile& file, int depth, std::vector<std::uint8_t>& indices) {
  const auto index = [&](int byte, int i) {
    return static_cast<std::uint8_t>(depth == 8 ? byte : i % 2 == 0 ? byte >> 4 : byte & 15);
  };
  indices.clear();
  while (std::ssize(indices) <= 2 * kMaxSide) {
    const int count = file.byte();
    const int value = file.byte();
    if (count > 0) {
      for (int i = 0; i < count; ++i) indices.push_back(index(value, i));
    } else if (value == kEndOfRow || value == kEndOfBitmap) {
      return value == kEndOfBitmap;
    } else if (value == kJump) {
      throw InputError("the BMP jumps over pixels, which leaves them without a colour");
    } else {
      const std::string bytes = file.read(ceil_div(value * depth, 16) * 2);
      for (int i = 0; i < value; ++i)
        indices.push_back(index(static_cast<std::uint8_t>(bytes[i * depth / 8]), i));
    }
  }
  throw InputError("the BMP is damaged: a row has no end");
}

}  // namespace

void read_bmp_runs(InputFile& file, int depth, std::string_view palette, Canvas& canvas,
                   const ReadOptions& options) {
  const auto [width, height] = canvas.stored_size();
  std::vector<std::uint8_t> indices;
  std::string row(3L * width, '\0');
  bool ended = false;
  for (int y = 0; y < height; ++y) {
    report_progress(options, y, height);
    if (ended) throw InputError("the BMP holds fewer rows than its header promises");
    ended = read_indices(file, depth, indices);
    // A longer row is no fault: ImageMagick codes the padding of each row too.
    if (std::ssize(indices) < width)
      throw InputError("a row of the BMP holds fewer pixels than its header promises");
    for (int x = 0; x < width; ++x) {
      for (int c = 0; c < 3; ++c) row[3 * x + c] = palette[4 * indices[x] + 2 - c];
    }
    canvas.paint({{0, y}, {width, 1}}, row.data(), {});
  }
  if (!ended) file.require(2);
}

}  // namespace lumascope
