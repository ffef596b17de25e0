#include "io/listing.hpp"
#include "support.hpp"

namespace lumascope {
namespace {

using namespace fixtures;
using Png = FileTest;

TEST_F(Png, KeepsAllSixteenBits) {
  const std::string row = bytes({0, 0x12, 0x34, 0, 1, 0xff, 0xfe});
  EXPECT_EQ(samples_of(read(png({1, 1}, 16, 2, row))), scaled({0x1234, 1, 0xfffe}, 65535));
}

TEST_F(Png, SpreadsGrayAndIgnoresAlpha) {
  const Floats expected = as_rgb(scaled({10, 20}));
  EXPECT_EQ(samples_of(read(png({2, 1}, 8, 4, bytes({0, 10, 0, 20, 99})))), expected);
  const std::string key = png_chunk("tRNS", bytes({0, 10}));
  EXPECT_EQ(samples_of(read(png({2, 1}, 8, 0, bytes({0, 10, 20}), key))), expected);
  EXPECT_EQ(samples_of(read(png({4, 1}, 2, 0, bytes({0, 0b00011011})))),
            as_rgb(scaled({0, 1, 2, 3}, 3)));
}

TEST_F(Png, LooksUpATransparentPalette) {
  const std::string chunks =
      png_chunk("PLTE", bytes({1, 2, 3, 4, 5, 6})) + png_chunk("tRNS", bytes({0}));
  EXPECT_EQ(samples_of(read(png({2, 1}, 8, 3, bytes({0, 1, 0}), chunks))),
            scaled({4, 5, 6, 1, 2, 3}));
}

TEST_F(Png, FollowsEveryExifOrientation) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const LoadedImage image = read(
        png({3, 2}, 8, 0, bytes({0, 1, 2, 3, 0, 4, 5, 6}), png_chunk("eXIf", exif(orientation))));
    EXPECT_EQ(image.pixels.size().width, orientation < 5 ? 3 : 2);
    EXPECT_EQ(samples_of(image), as_rgb(scaled(one_to_six_upright(orientation)))) << orientation;
  }
}

TEST_F(Png, RefusesAFlippedBit) {
  std::string file = png({2, 1}, 8, 0, bytes({0, 10, 20}));
  file[file.size() - 21] ^= 1;
  EXPECT_TRUE(refused(file, "damaged"));
  file = png({2, 1}, 8, 0, bytes({0, 10, 20}));
  file[file.size() - 13] ^= 1;
  EXPECT_TRUE(refused(file, "CRC error"));
}

TEST_F(SampleTest, PngSuiteReadsTheSameInterlacedOrNot) {
  int pairs = 0;
  for (const fs::path& file : list_images({SampleTest::samples() / "pngsuite"}).images) {
    const Floats samples = samples_of(read_image(file));
    std::string twin = file.filename();
    if (twin[3] != 'i') continue;
    twin[3] = 'n';
    EXPECT_EQ(samples, samples_of(sample("pngsuite/" + twin))) << file;
    ++pairs;
  }
  EXPECT_EQ(pairs, 24);
}

}  // namespace
}  // namespace lumascope
