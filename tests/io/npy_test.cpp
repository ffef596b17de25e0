#include <numeric>

#include "support.hpp"

namespace lumascope {
namespace {

using namespace fixtures;
using Npy = FileTest;

std::string counting(int count) {
  Floats values(count);
  std::iota(values.begin(), values.end(), 0.F);
  return raw(values);
}

/// What an array that counts its own elements reads as, given the stride of each axis.
Floats strided(Size size, int y_stride, int x_stride, int channel_stride) {
  Floats samples;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (int c = 0; c < 3; ++c)
        samples.push_back(y * y_stride + x * x_stride + c * channel_stride);
    }
  }
  return samples;
}

TEST_F(Npy, ReadsEveryTypeInEitherByteOrder) {
  const std::tuple<std::string, std::string, float> cases[] = {{"u1", bytes({51}), 51.F / 255},
                                                               {"u2", bytes({2, 1}), 258.F / 65535},
                                                               {"f2", bytes({0, 0xc1}), -2.5F},
                                                               {"f4", raw<float>({1e30F}), 1e30F},
                                                               {"f8", raw<double>({0.1}), 0.1F}};
  for (const auto& [type, little, value] : cases) {
    const std::string big(little.rbegin(), little.rend());
    EXPECT_EQ(samples_of(read(npy("<" + type, "1, 1", little))), as_rgb({value})) << type;
    EXPECT_EQ(samples_of(read(npy(">" + type, "1, 1", big))), as_rgb({value})) << type;
  }
}

TEST_F(Npy, ReadsEveryShapeInEitherOrder) {
  constexpr Size kSize{5, 2};
  const std::tuple<std::string, Floats, Floats> cases[] = {
      {"2, 5", strided(kSize, 5, 1, 0), strided(kSize, 1, 2, 0)},
      {"2, 5, 1", strided(kSize, 5, 1, 0), strided(kSize, 1, 2, 0)},
      {"1, 2, 5", strided(kSize, 5, 1, 0), strided(kSize, 1, 2, 0)},
      {"2, 5, 3", strided(kSize, 15, 3, 1), strided(kSize, 1, 2, 10)},
      {"2, 5, 4", strided(kSize, 20, 4, 1), strided(kSize, 1, 2, 10)},
      {"3, 2, 5", strided(kSize, 5, 1, 10), strided(kSize, 3, 6, 1)},
      {"1, 4, 2, 5", strided(kSize, 5, 1, 10), strided(kSize, 4, 8, 1)}};
  for (const auto& [shape, c_order, fortran_order] : cases) {
    for (const bool fortran : {false, true}) {
      const LoadedImage image = read(npy("<f4", shape, counting(40), fortran));
      EXPECT_EQ(image.pixels.size(), kSize) << shape;
      EXPECT_EQ(samples_of(image), fortran ? fortran_order : c_order) << shape;
      EXPECT_TRUE(image.notes.empty()) << shape;
    }
  }
}

TEST_F(Npy, TransposesAcrossSeveralBands) {
  const LoadedImage image = read(npy("<f4", "3, 700, 601", counting(3 * 700 * 601), true));
  EXPECT_TRUE(samples_of(image) == strided({601, 700}, 3, 2100, 1));
}

TEST_F(Npy, PrefersHwcAndSaysSo) {
  const std::string file = npy("<f4", "3, 2, 3", counting(18));
  EXPECT_EQ(samples_of(read(file)), strided({2, 3}, 6, 3, 1));
  EXPECT_TRUE(has_note(read(file), "HWC was taken"));
  EXPECT_EQ(samples_of(read(file, {ArrayLayout::chw})), strided({3, 2}, 3, 1, 6));
  EXPECT_TRUE(read(file, {ArrayLayout::hwc}).notes.empty());
  EXPECT_TRUE(fails_with([&] { read(npy("<f4", "2, 2, 3", counting(12)), {ArrayLayout::chw}); },
                         "channels first"));
}

TEST_F(Npy, ReadsVersionsOneToThree) {
  for (const int version : {1, 2, 3}) {
    EXPECT_EQ(samples_of(read(npy("|u1", "1L, 1L", "\xff", false, version))), as_rgb({1}));
  }
  EXPECT_TRUE(refused(npy("|u1", "1, 1", "\xff", false, 4), "format 4"));
}

TEST_F(Npy, RefusesWhatIsNotAnImage) {
  EXPECT_TRUE(refused(npy("<c8", "2, 2", counting(8)), "'<c8'"));
  EXPECT_TRUE(refused(npy("|O", "2, 2", counting(8)), "'|O'"));
  EXPECT_TRUE(refused(npy("<f4", "2, 2, 2", counting(8)), "1, 3 or 4 channels"));
  EXPECT_TRUE(refused(npy("<f4", "40, 40, 8", counting(12800)), "1, 3 or 4 channels"));
  for (const char* shape : {"", "4,", "0, 2, 2, 3", "1, 2, 2, 2, 3"}) {
    EXPECT_TRUE(refused(npy("<f4", shape, counting(24)), "not an image"));
  }
}

TEST_F(Npy, TakesTheLowestUsualWhiteThatNoIntegerExceeds) {
  for (const auto [most, white] : {std::pair{1, 1}, {2, 255}, {255, 255}, {256, 65535}}) {
    const std::string file = npy("<i8", "1, 2", raw<std::int64_t>({0, most}));
    EXPECT_EQ(samples_of(read(file)), as_rgb(scaled({0, most}, white)));
    EXPECT_TRUE(has_note(read(file), formatted("; {} was taken as white", white)));
  }
  EXPECT_EQ(samples_of(read(npy("|i1", "1, 1", bytes({127})))), as_rgb({1}));
  EXPECT_EQ(samples_of(read(npy(">i2", "1, 1", bytes({0x7f, 0xff})))), as_rgb({1}));
  EXPECT_EQ(samples_of(read(npy("<u4", "1, 1", raw<int>({51})))), as_rgb({0.2F}));
  EXPECT_EQ(samples_of(read(npy("|b1", "1, 2", bytes({0, 1})))), as_rgb({0, 1}));
  const LoadedImage small = read(npy("<i4", "1, 1", raw<int>({51})), {.as_bytes = true});
  EXPECT_EQ(*small.pixels.view().data, std::byte{51});
}

TEST_F(Npy, TakesThePhotoAndNotItsMaskFromAnArchive) {
  const std::string file = npz({{"a_mask.npy", npy("<f4", "1, 1", raw<float>({1}))},
                                {"photo.npy", npy("|u1", "1, 1, 3", bytes({1, 2, 3}))}});
  EXPECT_EQ(samples_of(read(file)), scaled({1, 2, 3}));
}

TEST_F(Npy, SaysWhenFourPlanesCouldBeFourImages) {
  EXPECT_TRUE(has_note(read(npy("<f4", "4, 8, 9", counting(288))), "not as four gray images"));
}

TEST_F(Npy, ReadsTheFirstOfABatch) {
  const LoadedImage colour = read(npy("<f4", "5, 2, 2, 3", counting(60)));
  EXPECT_EQ(samples_of(colour), strided({2, 2}, 6, 3, 1));
  EXPECT_TRUE(has_note(colour, "batch of 5"));
  EXPECT_EQ(samples_of(read(npy("<f4", "5, 8, 9", counting(360)))), strided({9, 8}, 9, 1, 0));
  EXPECT_TRUE(refused(npy("<f4", "5, 2, 2, 3", counting(59)), "truncated"));
  EXPECT_TRUE(refused(npy("<f4", "5, 2, 2, 3", counting(60), true), "Fortran"));
}

TEST_F(Npy, ReadsTheLargestImageOfAnArchive) {
  const std::string file = npz({{"labels.npy", npy("<f4", "99,", counting(99))},
                                {"mask.npy", npy("<f4", "1, 1", counting(1))},
                                {"picture.npy", npy("<f4", "2, 5, 3", counting(30))}});
  EXPECT_EQ(samples_of(read(file)), strided({5, 2}, 15, 3, 1));
  EXPECT_TRUE(has_note(read(file), "'picture'"));
  EXPECT_TRUE(
      refused(npz({{"labels.npy", npy("<f4", "4,", counting(4))}}), "holds no image; in 'labels'"));
}

TEST_F(Npy, RefusesAnArchiveWithAFlippedBit) {
  std::string file = npz({{"a.npy", npy("|u1", "1, 4", "wxyz")}});
  file[file.find("wxyz")] ^= 1;
  EXPECT_TRUE(refused(file, "damaged"));
}

}  // namespace
}  // namespace lumascope
