#include "on_cpu.hpp"

#include <algorithm>

#include "backend/simd/gray_run.hpp"
#include "threads.hpp"

namespace lumascope::python {
namespace {

/// The input of one part. With less to do, waking a thread costs more than it saves.
constexpr std::int64_t kPartBytes = 512 << 10;
/// A result this large would not stay in the cache, so its lines need not be read into it first.
constexpr std::int64_t kUncachedBytes = 4 << 20;

/// How many pixels follow each other without a gap in both arrays: a row, an image or all of them.
std::int64_t run_length(const Batch& batch) {
  const auto is_gapless = [&](std::size_t pixels, std::size_t colour, std::size_t gray) {
    return colour == pixels * batch.colour.format.step_bytes() &&
           gray == pixels * bytes_of(batch.gray.type);
  };
  const std::int64_t row = batch.size.width;
  if (!is_gapless(row, batch.colour.pitch, batch.gray.pitch)) return row;
  const std::int64_t image = row * batch.size.height;
  if (!is_gapless(image, batch.colour.image_pitch, batch.gray.image_pitch)) return image;
  return image * batch.size.images;
}

/// `count` pixels from the one numbered `first`, counting through the rows of all the images.
simd::GrayRun run_at(const Batch& batch, std::int64_t first, std::int64_t count) {
  const auto& [colour, gray, size, weights] = batch;
  const std::int64_t row = first / size.width % size.height;
  const std::int64_t image = first / size.width / size.height;
  const simd::GrayRun from_row_start{
      static_cast<const std::byte*>(colour.data) + image * colour.image_pitch + row * colour.pitch,
      colour.format,
      colour.plane_pitch,
      static_cast<std::byte*>(gray.data) + image * gray.image_pitch + row * gray.pitch,
      gray.type,
      size.width,
      {weights.red, weights.green, weights.blue},
      std::int64_t{size.width} * size.height * size.images * bytes_of(gray.type) > kUncachedBytes};
  return from_row_start.part(first % size.width, count);
}

}  // namespace

void convert_on_cpu(const Batch& batch) {
  const std::int64_t pixels =
      std::int64_t{batch.size.width} * batch.size.height * batch.size.images;
  const std::int64_t length = run_length(batch);
  // A multiple of 64 pixels keeps two threads from writing to one cache line.
  const std::int64_t part_pixels = kPartBytes / batch.colour.format.pixel_bytes() / 64 * 64;
  const std::int64_t parts = std::max<std::int64_t>(1, pixels / part_pixels);
  share_among_threads(parts, [&](std::int64_t part) {
    const std::int64_t end = part + 1 == parts ? pixels : (part + 1) * part_pixels;
    for (std::int64_t at = part * part_pixels; at < end;) {
      const std::int64_t count = std::min(length - at % length, end - at);
      simd::convert(run_at(batch, at, count));
      at += count;
    }
  });
}

}  // namespace lumascope::python
