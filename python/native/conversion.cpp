#include "conversion.hpp"

#include <algorithm>
#include <climits>
#include <span>
#include <stdexcept>
#include <string>

namespace lumascope::python {
namespace {

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

void require_strides(bool holds, const char* name) {
  if (holds) return;
  throw std::invalid_argument(
      std::string(name) +
      " has strides that cannot be used without a copy: a row's pixels must be neighbours, and "
      "rows must follow each other. Make it contiguous first");
}

/// Whether every element lies on a multiple of `bytes`, which is a power of two.
bool is_aligned(const Array& array, int bytes) {
  auto bits = reinterpret_cast<std::uintptr_t>(array.data);
  for (int i = 0; i < array.rank; ++i) {
    if (array.axes[i].size > 1) bits |= array.axes[i].stride;
  }
  return bits % bytes == 0;
}

bool have_one_shape(const Array& a, const Array& b) {
  return std::ranges::equal(std::span(a.axes).first(a.rank), std::span(b.axes).first(b.rank), {},
                            &Axis::size, &Axis::size);
}

/// An axis of one element may have any stride, so it is given the one that the kernels expect.
std::int64_t stride_or(Axis axis, std::int64_t expected) {
  return axis.size == 1 ? expected : axis.stride;
}

/// Describes the first image of `pixels`, which is the colour array without its channel axis.
ColourImages describe_colour(Array pixels, Axis channels, bool is_blue_first) {
  if (channels.stride < 0 && channels.size == 3) {
    // A view with its channels reversed is the other order, read from the other end.
    pixels.data += 2 * channels.stride;
    channels.stride = -channels.stride;
    is_blue_first = !is_blue_first;
  }
  const Axis rows = pixels.axes[pixels.rank - 2];
  const Axis columns = pixels.axes[pixels.rank - 1];
  const int sample = bytes_of(pixels.type);
  const bool planar = channels.stride != sample;
  const std::int64_t step = stride_or(columns, planar ? sample : channels.size * sample);
  // A view such as rgba[..., :3] is read with its alpha. That sample lies outside the view, but an
  // aligned pixel never straddles two pages, so reading it is safe.
  const bool hides_alpha = !planar && step == 4 * sample && is_aligned(pixels, 4 * sample);
  const bool has_alpha = channels.size == 4 || hides_alpha;
  const ChannelOrder with_alpha = is_blue_first ? ChannelOrder::bgra : ChannelOrder::rgba;
  const ChannelOrder without = is_blue_first ? ChannelOrder::bgr : ChannelOrder::rgb;
  const PixelFormat format{has_alpha ? with_alpha : without, pixels.type, planar};

  const std::int64_t row_bytes = columns.size * step;
  const std::int64_t pitch = stride_or(rows, row_bytes);
  require_strides(step == format.step_bytes() && pitch >= row_bytes &&
                      (!planar || channels.stride >= row_bytes),
                  "image");
  return {pixels.data, format, static_cast<std::size_t>(pitch),
          static_cast<std::size_t>(planar ? channels.stride : 0),
          static_cast<std::size_t>(pitch * rows.size)};
}

/// Describes the first image of `gray`.
GrayImages describe_gray(const Array& gray) {
  const Axis rows = gray.axes[gray.rank - 2];
  const Axis columns = gray.axes[gray.rank - 1];
  const int sample = bytes_of(gray.type);
  const std::int64_t row_bytes = columns.size * sample;
  const std::int64_t pitch = stride_or(rows, row_bytes);
  require_strides(stride_or(columns, sample) == sample && pitch >= row_bytes, "out");
  return {gray.data, gray.type, static_cast<std::size_t>(pitch),
          static_cast<std::size_t>(pitch * rows.size)};
}

/// Makes `batch` repeat along one more axis, if its image pitches can say so.
bool try_to_extend(Batch& batch, Axis from, Axis to) {
  if (from.size == 1) return true;
  const auto [width, height, images] = batch.size;
  if (from.size > INT_MAX / images) return false;
  if (images == 1) {
    const std::int64_t colour_row = std::int64_t{width} * batch.colour.format.step_bytes();
    const std::int64_t gray_row = std::int64_t{width} * bytes_of(batch.gray.type);
    const auto gray_image = static_cast<std::int64_t>(batch.gray.pitch) * (height - 1) + gray_row;
    if (from.stride < colour_row || to.stride < gray_image) return false;
    batch.colour.image_pitch = from.stride;
    batch.gray.image_pitch = to.stride;
  } else if (from.stride != static_cast<std::int64_t>(batch.colour.image_pitch) * images ||
             to.stride != static_cast<std::int64_t>(batch.gray.image_pitch) * images) {
    return false;
  }
  batch.size.images *= static_cast<int>(from.size);
  return true;
}

/// Converts `batch` at every position along the axes that it could not take in.
void repeat(Batch batch, std::span<const Axis> from, std::span<const Axis> to,
            const std::function<void(const Batch&)>& convert) {
  if (from.empty()) return convert(batch);
  for (std::int64_t i = 0; i < from[0].size; ++i) {
    repeat(batch, from.subspan(1), to.subspan(1), convert);
    batch.colour.data = static_cast<const std::byte*>(batch.colour.data) + from[0].stride;
    batch.gray.data = static_cast<std::byte*>(batch.gray.data) + to[0].stride;
  }
}

}  // namespace

void for_each_batch(Array colour, Array gray, const Options& options,
                    const std::function<void(const Batch&)>& convert) {
  // The Python half explains bad shapes. They are checked again because memory depends on them.
  require(colour.rank >= 3 && (options.channel_axis == -1 || options.channel_axis == -3),
          "image must be HWC or CHW");
  const Array whole = colour;
  const Axis channels = colour.take_axis(options.channel_axis);
  require(channels.size == 3 || channels.size == 4, "image must have 3 or 4 channels");
  require(have_one_shape(colour, gray), "out must have the shape of image without its channels");
  require(colour.device == gray.device, "image and out must be on the same device");
  if (gray.is_empty()) return;

  require(is_aligned(whole, bytes_of(whole.type)), "image is not aligned to its samples");
  require(is_aligned(gray, bytes_of(gray.type)), "out is not aligned to its samples");
  require(!gray.may_overlap(whole), "out overlaps image");
  require(!gray.may_overlap_itself(), "out overlaps itself");
  const std::int64_t height = gray.axes[gray.rank - 2].size;
  const std::int64_t width = gray.axes[gray.rank - 1].size;
  require(std::max(width, height) <= INT_MAX, "image has a side of more than 2**31 - 1 pixels");

  Batch batch{describe_colour(colour, channels, options.is_blue_first),
              describe_gray(gray),
              {static_cast<int>(width), static_cast<int>(height)},
              options.weights};
  int outer = gray.rank - 2;
  while (outer > 0 && try_to_extend(batch, colour.axes[outer - 1], gray.axes[outer - 1])) --outer;
  repeat(batch, std::span(colour.axes).first(outer), std::span(gray.axes).first(outer), convert);
}

}  // namespace lumascope::python
