#include "io/decode/decoders.hpp"
#include "io/decode/exif.hpp"
#include "io/jpeg_errors.hpp"

namespace lumascope {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;

/// Finding the end marker takes milliseconds; finding it missing by decoding can take seconds.
void require_end_marker(InputFile& file, const jpeg_decompress_struct& jpeg) {
  const std::int64_t resume = file.position();
  file.seek(resume - static_cast<std::int64_t>(jpeg.src->bytes_in_buffer));
  for (std::string block; block.find("\xff\xd9") == std::string::npos;) {
    if (!block.empty()) file.skip(std::ssize(block) - 1);
    block = file.peek(1 << 16);
    if (block.size() < 2) throw_truncated();
  }
  file.seek(resume);
}

Orientation orientation_of(const jpeg_decompress_struct& jpeg) {
  for (const auto* marker = jpeg.marker_list; marker; marker = marker->next) {
    const std::string_view block(reinterpret_cast<char*>(marker->data), marker->data_length);
    if (block.starts_with(kExifSignature)) return exif_orientation(block);
  }
  return Orientation::top_left;
}

/// JPEG stores inks inverted, as Photoshop does: 255 is none.
void cmyk_to_rgb(JSAMPLE* pixel, int width) {
  for (int x = 0; x < width; ++x, pixel += 4) {
    for (int c = 0; c < 3; ++c) pixel[c] = (pixel[c] * pixel[3] + 127) / 255;
  }
}

}  // namespace

LoadedImage decode_jpeg(InputFile& file, const ReadOptions& options) {
  JpegErrors errors;
  jpeg_decompress_struct jpeg{.err = &errors};
  const Owner<jpeg_decompress_struct, jpeg_destroy_decompress> owner(&jpeg);
  jpeg_create_decompress(&jpeg);
  jpeg_stdio_src(&jpeg, file.stream());
  jpeg_save_markers(&jpeg, kExifMarker, 0xffff);
  jpeg_read_header(&jpeg, TRUE);
  const Size size = checked_size(jpeg.image_width, jpeg.image_height);
  const Orientation orientation = orientation_of(jpeg);
  require_end_marker(file, jpeg);

  jpeg_start_decompress(&jpeg);
  if (jpeg.out_color_space == JCS_UNKNOWN) {
    throw InputError("JPEG with {} components is not supported", jpeg.num_components);
  }
  const bool cmyk = jpeg.out_color_space == JCS_CMYK;
  const StoredPixel format{.samples = jpeg.output_components,
                           .maximum = static_cast<float>((1 << jpeg.data_precision) - 1)};
  // A band at a time: libjpeg has one thread, and painting a band can use them all.
  Canvas canvas(size, options.as_bytes, orientation);
  const std::int64_t row_bytes = format.bytes() * size.width;
  const int band = std::min(band_rows(row_bytes), size.height);
  const auto bytes = std::make_unique_for_overwrite<JSAMPLE[]>(band * row_bytes);
  for (int top = 0; top < size.height; top += band) {
    report_progress(options, top, size.height);
    const int rows = std::min(band, size.height - top);
    for (int y = 0; y < rows; ++y) {
      JSAMPLE* row = bytes.get() + y * row_bytes;
      jpeg_read_scanlines(&jpeg, &row, 1);
      if (cmyk) cmyk_to_rgb(row, size.width);
    }
    canvas.paint({{0, top}, {size.width, rows}}, bytes.get(), format);
  }
  jpeg_finish_decompress(&jpeg);

  LoadedImage image{canvas.finish()};
  if (cmyk) image.notes.emplace_back("CMYK was converted to RGB without a colour profile.");
  if (errors.skipped_bytes) image.notes.emplace_back("Stray bytes in the JPEG were skipped.");
  return image;
}

}  // namespace lumascope
