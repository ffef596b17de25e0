#include <algorithm>
#include <ranges>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/bytes.hpp"
#include "io/decode/decoders.hpp"
#include "io/decode/raster.hpp"

namespace lumascope {
namespace {

using Shape = std::vector<std::int64_t>;

[[noreturn]] void throw_damaged() {
  throw InputError("the NumPy header is damaged");
}

/// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
std::string read_dictionary(InputFile& file) {
  const std::uint32_t version = little_endian(file.read(8), 6, 1);
  if (version < 1 || version > 3) throw InputError("NumPy format {} is not supported", version);
  const int length_bytes = version == 1 ? 2 : 4;
  const std::uint32_t length = little_endian(file.read(length_bytes), 0, length_bytes);
  if (length > 1 << 20) throw_damaged();
  std::string header = file.read(length);
  std::ranges::replace(header, '"', '\'');
  std::erase(header, ' ');
  return header;
}

/// The rest of `header` after `key`.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::string label = formatted("'{}':", key);
  const auto at = header.find(label);
  if (at == std::string_view::npos) throw_damaged();
  return header.substr(at + label.size());
}

std::string_view enclosed(std::string_view text, char open, char close) {
  const auto end = text.find(close, 1);
  if (!text.starts_with(open) || end == std::string_view::npos) throw_damaged();
  return text.substr(1, end - 1);
}

StoredPixel parse_format(std::string_view value) {
  if (value.starts_with('[')) throw InputError("a structured array is not an image");
  const std::string_view dtype = enclosed(value, '\'', '\'');
  using enum StoredType;
  constexpr std::pair<std::string_view, StoredType> kTypes[] = {
      {"u1", u8}, {"u2", u16}, {"f2", f16}, {"f4", f32}, {"f8", f64}};
  for (const auto& [name, type] : kTypes) {
    if (dtype.substr(dtype.find_first_of("<>|=") == 0 ? 1 : 0) != name) continue;
    return {.type = type, .order = dtype[0] == '>' ? std::endian::big : std::endian::little};
  }
  throw InputError(
      "dtype '{:.16}' is not supported: use float16, float32, float64, uint8 or uint16", dtype);
}

Shape parse_shape(std::string_view tuple) {
  Shape shape;
  if (tuple.ends_with(',')) tuple.remove_suffix(1);
  for (const auto part : std::views::split(tuple, ',')) {
    std::string_view digits(part.begin(), part.end());
    if (digits.ends_with('L')) digits.remove_suffix(1);  // As Python 2 wrote them.
    const auto extent = parse_number<std::int64_t>(digits);
    if (!extent) throw_damaged();
    shape.push_back(*extent);
  }
  return shape;
}

bool is_channel_count(std::int64_t extent) {
  return extent == 1 || extent == 3 || extent == 4;
}

}  // namespace

LoadedImage decode_npy(InputFile& file, const ReadOptions& options) {
  const std::string header = read_dictionary(file);
  StoredPixel format = parse_format(value_of(header, "descr"));
  const std::string_view order = value_of(header, "fortran_order");
  const bool fortran = order.starts_with("True");
  if (!fortran && !order.starts_with("False")) throw_damaged();
  const std::string_view tuple = enclosed(value_of(header, "shape"), '(', ')');

  Shape shape = parse_shape(tuple);
  if (shape.size() == 4 && shape[0] == 1) shape.erase(shape.begin());
  if (shape.size() != 2 && shape.size() != 3) {
    throw InputError("shape ({:.64}) is not one image: HW, HWC, CHW or a batch of one", tuple);
  }
  LoadedImage image;
  bool channels_first = false;
  format.samples = 1;
  if (shape.size() == 3) {
    const bool hwc = options.layout != ArrayLayout::chw && is_channel_count(shape[2]);
    const bool chw = options.layout != ArrayLayout::hwc && is_channel_count(shape[0]);
    if (!hwc && !chw) {
      constexpr const char* kAxes[] = {"first or last", "last", "first"};
      throw InputError("shape ({:.64}) does not have 1, 3 or 4 channels {}", tuple,
                       kAxes[static_cast<int>(options.layout)]);
    }
    if (hwc && chw) {
      image.notes.push_back(formatted(
          "Shape ({}) fits both HWC and CHW; HWC was taken, and --layout chw overrides.", tuple));
    }
    channels_first = !hwc;
    const auto channel_axis = channels_first ? shape.begin() : shape.end() - 1;
    format.samples = static_cast<int>(*channel_axis);
    shape.erase(channel_axis);
  }

  // Fortran order reverses the axes: the image is transposed and its channels change ends.
  const Size size = checked_size(shape[1], shape[0]);
  file.require(size.pixels() * format.bytes());
  Canvas canvas = fortran
                      ? Canvas({size.height, size.width}, options.as_bytes, Orientation::left_top)
                      : Canvas(size, options.as_bytes);
  read_raster(file, canvas, format, channels_first != fortran, options);
  image.pixels = canvas.finish();
  return image;
}

}  // namespace lumascope
