#include <tiffio.h>

#include <algorithm>
#include <array>

#include "io/owner.hpp"
#include "support.hpp"

namespace lumascope {
namespace {

using namespace fixtures;

struct Layout {
  Size size;
  int samples = 1;
  int bits = 8;
  int photometric = PHOTOMETRIC_MINISBLACK;
  int format = SAMPLEFORMAT_UINT;
  int compression = COMPRESSION_NONE;
  int orientation = 1;
  bool planar = false;
  bool tiled = false;
  const char* mode = "w";
  std::array<std::uint16_t, 12> palette{1, 2, 3, 4, 10, 20, 30, 40, 1000, 2000, 3000, 4000};
};

constexpr int kBlock = 16;

void set_tags(TIFF* tiff, const Layout& layout) {
  const std::pair<int, int> tags[] = {
      {TIFFTAG_IMAGEWIDTH, layout.size.width},
      {TIFFTAG_IMAGELENGTH, layout.size.height},
      {TIFFTAG_SAMPLESPERPIXEL, layout.samples},
      {TIFFTAG_BITSPERSAMPLE, layout.bits},
      {TIFFTAG_PHOTOMETRIC, layout.photometric},
      {TIFFTAG_SAMPLEFORMAT, layout.format},
      {TIFFTAG_COMPRESSION, layout.compression},
      {TIFFTAG_ORIENTATION, layout.orientation},
      {TIFFTAG_PLANARCONFIG, layout.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
      {layout.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, kBlock}};
  for (const auto& [tag, value] : tags) TIFFSetField(tiff, tag, value);
  if (layout.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, kBlock);
  if (layout.compression == COMPRESSION_JPEG) {
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  if (layout.photometric == PHOTOMETRIC_PALETTE) {
    const std::uint16_t* reds = layout.palette.data();
    TIFFSetField(tiff, TIFFTAG_COLORMAP, reds, reds + 4, reds + 8);
  }
}

/// Cuts interleaved `pixels` into the strips or tiles of one plane.
void write_blocks(TIFF* tiff, const Layout& layout, const std::string& pixels, int plane) {
  const auto [width, height] = layout.size;
  const int block_width = layout.tiled ? kBlock : width;
  const int pixel_bytes = layout.samples * layout.bits / 8;
  const int kept = layout.planar ? layout.bits / 8 : pixel_bytes;
  for (int top = 0; top < height; top += kBlock) {
    for (int left = 0; left < width; left += block_width) {
      std::string block;
      for (int y = top; y < top + kBlock && (layout.tiled || y < height); ++y) {
        for (int x = left; x < left + block_width; ++x) {
          const int pixel = std::min(y, height - 1) * width + std::min(x, width - 1);
          block += pixels.substr(pixel * pixel_bytes + plane * kept, kept);
        }
      }
      if (layout.tiled) {
        TIFFWriteTile(tiff, block.data(), left, top, 0, plane);
      } else {
        if (layout.bits % 8 != 0) block = pixels;
        TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block.data(), block.size());
      }
    }
  }
}

class Tiff : public FileTest {
 protected:
  /// Mode "a" adds a page to the previous file.
  std::string tiff(const Layout& layout, const std::string& pixels) const {
    {
      const Owner<TIFF, TIFFClose> file(TIFFOpen((folder / "made").c_str(), layout.mode));
      set_tags(file.get(), layout);
      for (int plane = 0; plane < (layout.planar ? layout.samples : 1); ++plane) {
        write_blocks(file.get(), layout, pixels, plane);
      }
    }
    return contents(folder / "made");
  }

  template <class T>
  void expect_every_layout(int format, float maximum) const {
    Layout layout{{21, 19}, 4, 8 * sizeof(T), PHOTOMETRIC_RGB, format, COMPRESSION_LZW};
    std::vector<T> rgba;
    Floats expected;
    for (int i = 0; i < 4 * layout.size.pixels(); ++i) {
      rgba.push_back(static_cast<T>(i * 37));
      if (i % 4 != 3) expected.push_back(static_cast<float>(rgba.back()) / maximum);
    }
    for (int variant = 0; variant < 8; ++variant) {
      layout.planar = (variant & 1) != 0;
      layout.tiled = (variant & 2) != 0;
      layout.mode = (variant & 4) != 0 ? "wb8" : "wl";  // Big-endian BigTIFF, or classic.
      EXPECT_EQ(samples_of(read(tiff(layout, raw(rgba)))), expected) << variant;
    }
  }
};

TEST_F(Tiff, ReadsIntegersInEveryLayout) {
  expect_every_layout<std::uint8_t>(SAMPLEFORMAT_UINT, 255);
  expect_every_layout<std::uint16_t>(SAMPLEFORMAT_UINT, 65535);
}

TEST_F(Tiff, ReadsFloatsInEveryLayout) {
  expect_every_layout<float>(SAMPLEFORMAT_IEEEFP, 1);
  expect_every_layout<double>(SAMPLEFORMAT_IEEEFP, 1);
}

TEST_F(Tiff, ReadsPackedMinIsWhiteAndPaletteSamples) {
  EXPECT_EQ(samples_of(read(tiff({{2, 1}, 1, 12}, bytes({0x12, 0x3f, 0xfe})))),
            as_rgb(scaled({0x123, 0xffe}, 4095)));
  EXPECT_EQ(samples_of(read(tiff({{2, 1}, 1, 4, PHOTOMETRIC_MINISWHITE}, bytes({0x0e})))),
            as_rgb(scaled({15, 1}, 15)));
  EXPECT_EQ(samples_of(read(tiff({{2, 1}, 1, 2, PHOTOMETRIC_PALETTE}, bytes({0b11010000})))),
            scaled({4, 40, 4000, 2, 20, 2000}, 65535));
}

TEST_F(Tiff, ReadsAnEightBitPaletteHoweverItWasWidened) {
  for (const int factor : {1, 256, 257}) {
    Layout layout{{2, 1}, 1, 2, PHOTOMETRIC_PALETTE};
    layout.palette = {0, 7, 0, 255, 0, 80, 0, 255, 0, 129, 0, 255};
    for (std::uint16_t& entry : layout.palette) entry *= factor;
    const LoadedImage image = read(tiff(layout, bytes({0b11010000})));
    EXPECT_EQ(samples_of(image), scaled({255, 255, 255, 7, 80, 129})) << factor;
    EXPECT_EQ(static_cast<bool>(has_note(image, "8-bit")), factor != 257) << factor;
  }
}

TEST_F(Tiff, FollowsEveryOrientationInGrayAndCmyk) {
  std::string inks;
  for (int value = 1; value <= 6; ++value) inks += bytes({0, 0, 0, 255 - value});
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const Floats expected = as_rgb(scaled(one_to_six_upright(orientation)));
    Layout layout{.size = {3, 2}, .orientation = orientation};
    EXPECT_EQ(samples_of(read(tiff(layout, bytes({1, 2, 3, 4, 5, 6})))), expected) << orientation;
    layout.samples = 4;
    layout.photometric = PHOTOMETRIC_SEPARATED;
    EXPECT_EQ(samples_of(read(tiff(layout, inks))), expected) << orientation;
  }
}

TEST_F(Tiff, GuessesTheScaleOfSignedSamples) {
  const LoadedImage image =
      read(tiff({{2, 1}, 1, 32, PHOTOMETRIC_MINISBLACK, SAMPLEFORMAT_INT}, raw<int>({-5, 40000})));
  EXPECT_EQ(samples_of(image), as_rgb(scaled({-5, 40000}, 65535)));
  EXPECT_TRUE(has_note(image, "65535 was taken as white"));
}

TEST_F(Tiff, ReadsSixteenBitInksFromPlanesAndTiles) {
  for (const bool apart : {false, true}) {
    const Layout layout{.size = {1, 1},
                        .samples = 4,
                        .bits = 16,
                        .photometric = PHOTOMETRIC_SEPARATED,
                        .planar = apart,
                        .tiled = apart};
    const LoadedImage image = read(tiff(layout, raw<std::uint16_t>({0, 65535, 1000, 0})));
    EXPECT_EQ(samples_of(image), scaled({65535, 0, 64535}, 65535));
    EXPECT_TRUE(has_note(image, "CMYK"));
  }
}

TEST_F(Tiff, TurnsLabIntoSrgb) {
  // White, a gray of 18% and sRGB's blue, under D50 and as near as eight bits come.
  const Floats expected = {1, 1, 1, 0.468F, 0.468F, 0.468F, 0, 0, 1};
  const auto lab = [&](int photometric, int zero) {
    return samples_of(
        read(tiff({{3, 1}, 3, 8, photometric},
                  bytes({255, zero, zero, 128, zero, zero, 75, zero + 68, zero - 112}))));
  };
  EXPECT_LT(largest_difference(lab(PHOTOMETRIC_CIELAB, 0), expected), 0.01);
  EXPECT_EQ(lab(PHOTOMETRIC_ICCLAB, 128), lab(PHOTOMETRIC_CIELAB, 0));
}

TEST_F(Tiff, ReadsJpegCompressedYCbCr) {
  std::vector<int> orange;
  for (int i = 0; i < 32 * 32; ++i) orange.insert(orange.end(), {200, 100, 30});
  Layout layout{{32, 32}, 3, 8, PHOTOMETRIC_YCBCR, SAMPLEFORMAT_UINT, COMPRESSION_JPEG};
  for (const bool tiled : {false, true}) {
    layout.tiled = tiled;
    const std::string file = tiff(layout, bytes(orange));
    EXPECT_LT(largest_difference(samples_of(read(file)), scaled(orange)), 0.01F);
    expect_truncations_refused(file);
  }
}

TEST_F(Tiff, ReadsTheFirstPageAndBandAndSaysSo) {
  tiff({{1, 1}, 3}, bytes({1, 2, 3}));
  const LoadedImage image = read(tiff({.size = {1, 1}, .mode = "a"}, bytes({4})));
  EXPECT_EQ(samples_of(image), as_rgb(scaled({1})));
  EXPECT_TRUE(has_note(image, "several pages"));
  EXPECT_TRUE(has_note(image, "3 bands"));
}

TEST_F(Tiff, RefusesWhatItWouldMisread) {
  EXPECT_TRUE(refused(tiff({.size = {1, 1}, .format = SAMPLEFORMAT_COMPLEXINT}, "a"), "complex"));
  expect_truncations_refused(tiff({{2, 1}, 1, 2, PHOTOMETRIC_PALETTE}, "a"));
  expect_truncations_refused(tiff({{3, 40}}, std::string(120, 'a')));

  std::string file = tiff({.size = {3, 2}, .compression = COMPRESSION_LZW}, "abcdef");
  const auto width = file.find(bytes({0, 1, 3, 0, 1, 0, 0, 0})) + 8;
  EXPECT_TRUE(refused(file.replace(width, 2, "\xff\xff"), "Not enough data"));
}

TEST_F(Tiff, NamesCameraRawAndHowToConvertIt) {
  const std::string pixels(16, '\0');
  EXPECT_TRUE(refused(tiff({.size = {4, 4}, .photometric = PHOTOMETRIC_CFA}, pixels), "dcraw_emu"));
  // Canon's mark follows the header, where libtiff puts the first strip.
  EXPECT_TRUE(refused(tiff({{4, 4}}, pixels).replace(8, 3, "CR\2"), "camera raw"));
}

}  // namespace
}  // namespace lumascope
