#include <algorithm>
#include <cstring>

#include "core/error.hpp"
#include "io/canvas.hpp"
#include "io/decode/decoders.hpp"
#include "io/decode/tiff_file.hpp"

namespace lumascope {
namespace {

/// Paints rows of gray, RGB or palette samples, of any depth that libtiff hands over.
class SamplePainter {
 public:
  SamplePainter(const TiffFile& tiff, int photometric) : bits_(tiff.tag(TIFFTAG_BITSPERSAMPLE)) {
    const int samples = tiff.tag(TIFFTAG_SAMPLESPERPIXEL);
    const bool planar = tiff.tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    colours_ = photometric == PHOTOMETRIC_RGB ? 3 : 1;
    if (samples < colours_) throw InputError("the TIFF is RGB but has too few samples");
    planes_ = planar ? colours_ : 1;
    stride_ = planar ? 1 : samples;
    if (planar) colours_ = 1;
    inverted_ = photometric == PHOTOMETRIC_MINISWHITE;
    type_ = sample_type(tiff.tag(TIFFTAG_SAMPLEFORMAT));
    if (photometric == PHOTOMETRIC_PALETTE) {
      tiff.check(
          TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &palette_[0], &palette_[1], &palette_[2]));
    }
    if ((inverted_ || palette_[0]) && type_ != StoredType::u16) {
      throw InputError("min-is-white and palette TIFF must have integers of up to 16 bits");
    }
    if (type_ == StoredType::u16) maximum_ = palette_[0] ? palette_maximum() : (1 << bits_) - 1;
  }

  int planes() const { return planes_; }
  bool has_eight_bit_palette() const { return palette_[0] && maximum_ < 0xffff; }

  void paint(Canvas& canvas, Point start, int count, const std::uint8_t* row, int plane) {
    const StoredPixel format{type_, palette_[0] ? 3 : colours_, static_cast<float>(maximum_)};
    bytes_.resize(count * format.bytes());
    if (type_ == StoredType::u16) {
      unpack(row, count);
    } else {
      const std::int64_t kept = format.bytes();
      for (std::int64_t x = 0; x < count; ++x) {
        std::memcpy(&bytes_[x * kept], row + x * stride_ * bits_ / 8, kept);
      }
    }
    canvas.paint({start, {count, 1}}, bytes_.data(), format,
                 planes_ == 1 ? Plane::all : static_cast<Plane>(plane));
  }

 private:
  /// Integers of up to 16 bits are all widened to u16.
  StoredType sample_type(int format) const {
    if (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) {
      if (bits_ <= 16) return StoredType::u16;
      if (bits_ == 32) return StoredType::u32;
    } else if (format == SAMPLEFORMAT_IEEEFP) {
      if (bits_ == 16) return StoredType::f16;
      if (bits_ == 32) return StoredType::f32;
      if (bits_ == 64) return StoredType::f64;
    } else {
      throw InputError("TIFF with signed or complex samples is not supported");
    }
    throw InputError("TIFF with {} bits a sample is not supported", bits_);
  }

  /// A palette should span 16 bits, but Pillow fills only the high bytes and old writers the low.
  int palette_maximum() const {
    int used_bits = 0;
    for (const std::uint16_t* channel : palette_) {
      for (int i = 0; i < 1 << bits_; ++i) used_bits |= channel[i];
    }
    if (used_bits <= 0xff) return 0xff;
    return (used_bits & 0xff) == 0 ? 0xff00 : 0xffff;
  }

  std::uint16_t sample(const std::uint8_t* row, std::int64_t index) const {
    if (bits_ == 8) return row[index];
    std::uint16_t value = 0;
    if (bits_ == 16) {
      std::memcpy(&value, row + 2 * index, 2);
      return value;
    }
    for (std::int64_t bit = index * bits_; bit < (index + 1) * bits_; ++bit) {
      value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    }
    return value;
  }

  void unpack(const std::uint8_t* row, int count) {
    std::byte* out = bytes_.data();
    const auto put = [&](std::uint16_t value) {
      std::memcpy(out, &value, sizeof(value));
      out += sizeof(value);
    };
    for (std::int64_t x = 0; x < count; ++x) {
      for (int colour = 0; colour < colours_; ++colour) {
        const std::uint16_t value = sample(row, x * stride_ + colour);
        if (palette_[0]) {
          for (const std::uint16_t* channel : palette_) put(channel[value]);
        } else {
          put(inverted_ ? maximum_ - value : value);
        }
      }
    }
  }

  int bits_;
  int planes_;
  int stride_;       ///< Samples from one pixel to the next.
  int colours_;      ///< How many of those are kept.
  int maximum_ = 0;  ///< Of samples that are widened to u16.
  bool inverted_;
  StoredType type_;
  std::uint16_t* palette_[3] = {};
  std::vector<std::byte> bytes_;
};

std::vector<std::uint8_t> block_buffer(const TiffFile& tiff, std::uint64_t bytes) {
  tiff.check(bytes > 0);
  tiff.require_plausible_block(bytes);
  return std::vector<std::uint8_t>(bytes);
}

void read_strips(const TiffFile& tiff, SamplePainter& painter, Canvas& canvas,
                 const ReadOptions& options) {
  const auto [width, height] = canvas.stored_size();
  auto row = block_buffer(tiff, TIFFScanlineSize64(tiff.get()));
  for (int plane = 0; plane < painter.planes(); ++plane) {
    for (int y = 0; y < height; ++y) {
      report_progress(options, plane * height + y, painter.planes() * height);
      tiff.check(TIFFReadScanline(tiff.get(), row.data(), y, plane) == 1);
      painter.paint(canvas, {0, y}, width, row.data(), plane);
    }
  }
}

void read_tiles(const TiffFile& tiff, SamplePainter& painter, Canvas& canvas,
                const ReadOptions& options) {
  const auto [width, height] = canvas.stored_size();
  auto tile = block_buffer(tiff, TIFFTileSize64(tiff.get()));
  const std::int64_t pitch = TIFFTileRowSize(tiff.get());
  const Size step = checked_size(tiff.tag<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                 tiff.tag<std::uint32_t>(TIFFTAG_TILELENGTH));
  for (int top = 0; top < height; top += step.height) {
    report_progress(options, top, height);
    for (int left = 0; left < width; left += step.width) {
      for (int plane = 0; plane < painter.planes(); ++plane) {
        tiff.check(TIFFReadTile(tiff.get(), tile.data(), left, top, 0, plane) > 0);
        for (int y = 0; y < std::min(step.height, height - top); ++y) {
          painter.paint(canvas, {left, top + y}, std::min(step.width, width - left),
                        &tile[y * pitch], plane);
        }
      }
    }
  }
}

/// CMYK, Lab and raw YCbCr, which libtiff converts to 8-bit RGBA.
void read_converted(const TiffFile& tiff, Canvas& canvas, int orientation) {
  char reason[1024];
  if (!TIFFRGBAImageOK(tiff.get(), reason) || tiff.tag(TIFFTAG_BITSPERSAMPLE) != 8) {
    throw InputError("this TIFF's colours are not supported: use gray, RGB or 8-bit CMYK");
  }
  tiff.require_plausible_block(TIFFIsTiled(tiff.get()) ? TIFFTileSize64(tiff.get())
                                                       : TIFFStripSize64(tiff.get()));
  const Size size = canvas.stored_size();
  const auto rgba = std::make_unique_for_overwrite<std::uint32_t[]>(size.pixels());
  // Asking for the file's own orientation leaves rows as stored: libtiff cannot transpose.
  tiff.check(
      TIFFReadRGBAImageOriented(tiff.get(), size.width, size.height, rgba.get(), orientation, 1));
  canvas.paint({{}, size}, rgba.get(), {.samples = 4});
}

}  // namespace

LoadedImage decode_tiff(InputFile& file, const ReadOptions& options) {
  const TiffFile tiff(file);
  const Size size = checked_size(tiff.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                 tiff.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH));
  if ((tiff.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0) {
    throw InputError("the TIFF starts with a preview, as camera raw files do: export it first");
  }
  tiff.require_pixels();
  const int samples = tiff.tag(TIFFTAG_SAMPLESPERPIXEL);
  int photometric = tiff.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC,
                                            samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  if (photometric == PHOTOMETRIC_YCBCR && tiff.tag(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
      tiff.tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
    tiff.check(TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB));
    photometric = PHOTOMETRIC_RGB;
  }

  LoadedImage image;
  const int orientation = tiff.tag(TIFFTAG_ORIENTATION);
  Canvas canvas(size, options.as_bytes, static_cast<Orientation>(orientation));
  if (photometric <= PHOTOMETRIC_PALETTE) {
    SamplePainter painter(tiff, photometric);
    (TIFFIsTiled(tiff.get()) ? read_tiles : read_strips)(tiff, painter, canvas, options);
    if (painter.has_eight_bit_palette()) {
      image.notes.emplace_back("The palette uses one byte of each entry, and was read as 8-bit.");
    }
    if (photometric != PHOTOMETRIC_RGB && samples > 2) {
      image.notes.push_back(formatted("The TIFF has {} bands; the first was read.", samples));
    }
  } else {
    read_converted(tiff, canvas, orientation);
    image.notes.emplace_back("Colours were converted to 8-bit RGB without a colour profile.");
  }
  if (!TIFFLastDirectory(tiff.get())) {
    image.notes.emplace_back("The TIFF has several pages; the first was read.");
  }
  image.pixels = canvas.finish();
  return image;
}

}  // namespace lumascope
