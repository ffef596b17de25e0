
#include "io/bytes.hpp"
#include "io/jpeg_errors.hpp"
#include "io/owner.hpp"
#include "support.hpp"

namespace lumascope {
namespace {

using Jpeg = FileTest;

/// 3×2 flat blocks of 8×8 pixels, which JPEG keeps almost exactly. `blocks` has their samples.
std::string jpeg(J_COLOR_SPACE space, const std::vector<int>& blocks, bool progressive = false) {
  JpegErrors errors;
  jpeg_compress_struct codec{.err = &errors};
  const Owner<jpeg_compress_struct, jpeg_destroy_compress> owner(&codec);
  jpeg_create_compress(&codec);
  std::string file(1 << 16, '\0');
  auto* start = reinterpret_cast<unsigned char*>(file.data());
  unsigned long length = file.size();
  jpeg_mem_dest(&codec, &start, &length);
  const int samples = static_cast<int>(blocks.size() / 6);
  codec.image_width = 24;
  codec.image_height = 16;
  codec.input_components = samples;
  codec.in_color_space = space;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, 100, TRUE);
  codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;
  if (progressive) jpeg_simple_progression(&codec);
  jpeg_start_compress(&codec, TRUE);
  for (int y = 0; y < 16; ++y) {
    std::vector<JSAMPLE> row;
    for (int x = 0; x < 24; ++x) {
      const auto block = blocks.begin() + (y / 8 * 3 + x / 8) * samples;
      row.insert(row.end(), block, block + samples);
    }
    JSAMPLE* rows = row.data();
    jpeg_write_scanlines(&codec, &rows, 1);
  }
  jpeg_finish_compress(&codec);
  return file.substr(0, length);
}

Floats blocks_of(const LoadedImage& image) {
  const RgbView view = image.pixels.view().as<float, 3>();
  Floats samples;
  for (int y = 4; y < view.size.height; y += 8) {
    for (int x = 4; x < view.size.width; x += 8) {
      samples.insert(samples.end(), view.at({x, y}), view.at({x, y}) + 3);
    }
  }
  return samples;
}

const std::vector<int> kColours{200, 0,  0,   0, 200, 0, 0,   0,   200,
                                9,   99, 199, 0, 0,   0, 255, 255, 255};

TEST_F(Jpeg, ReadsBaselineAndProgressive) {
  for (const bool progressive : {false, true}) {
    const std::string file = jpeg(JCS_RGB, kColours, progressive);
    EXPECT_LT(largest_difference(blocks_of(read(file)), scaled(kColours)), 1.5F / 255);
    expect_truncations_refused(file);
  }
}

TEST_F(Jpeg, FollowsEveryExifOrientation) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::string block = std::string("Exif\0\0", 6) + fixtures::exif(orientation);
    const std::string marker = "\xff\xe1" + big_endian_bytes(block.size() + 2, 2) + block;
    const LoadedImage image = read(jpeg(JCS_GRAYSCALE, {1, 2, 3, 4, 5, 6}).insert(2, marker));
    EXPECT_EQ(blocks_of(image), as_rgb(scaled(one_to_six_upright(orientation)))) << orientation;
  }
}

TEST_F(Jpeg, ConvertsInvertedCmyk) {
  std::vector<int> inks;
  std::vector<int> colours;
  for (int block = 0; block < 6; ++block) {
    inks.insert(inks.end(), {255, 85, 0, 45 * block});
    colours.insert(colours.end(), {45 * block, 15 * block, 0});
  }
  const LoadedImage image = read(jpeg(JCS_CMYK, inks));
  EXPECT_EQ(blocks_of(image), scaled(colours));
  EXPECT_TRUE(has_note(image, "CMYK"));
}

TEST_F(Jpeg, AcceptsExtraBytesAfterTheScan) {
  std::string file = jpeg(JCS_RGB, kColours);
  const Floats expected = samples_of(read(file));
  EXPECT_EQ(samples_of(read(file + "a trailer")), expected);
  EXPECT_EQ(samples_of(read(file.insert(file.size() - 2, 64, 'x'))), expected);
  EXPECT_TRUE(has_note(read(file), "Stray bytes"));
}

TEST_F(Jpeg, AcceptsAScanHeaderWhoseUnusedFieldsAreZero) {
  std::string file = jpeg(JCS_RGB, kColours);
  const Floats expected = samples_of(read(file));
  // The last coefficient of the scan, which only a progressive JPEG needs.
  file.at(file.find("\xff\xda") + 12) = 0;
  EXPECT_EQ(samples_of(read(file)), expected);
}

TEST_F(Jpeg, RefusesAScanThatEndsEarly) {
  std::string file = jpeg(JCS_RGB, kColours);
  EXPECT_TRUE(refused(file.substr(0, file.size() - 12) + "\xff\xd9", "premature end"));
  const auto dimensions = file.find("\xff\xc0") + 5;
  EXPECT_TRUE(refused(file.replace(dimensions, 4, 4, '\x10'), "premature end"));
  EXPECT_TRUE(refused(file.replace(dimensions, 4, 4, '\xf0'), "too large"));
}

TEST_F(SampleTest, PhotographsComeOutUpright) {
  const Floats upright = samples_of(sample("exif-orientation/Landscape_1.jpg"));
  for (int orientation = 2; orientation <= 8; ++orientation) {
    const Floats other =
        samples_of(sample(formatted("exif-orientation/Landscape_{}.jpg", orientation)));
    ASSERT_EQ(other.size(), upright.size());
    double sum = 0;
    for (std::size_t i = 0; i < other.size(); ++i) sum += std::abs(other[i] - upright[i]);
    EXPECT_LT(sum / other.size(), 0.02) << orientation;  // They differ by a digit and by noise.
  }
}

TEST_F(Jpeg, KeepsTwelveBits) {
  JpegErrors errors;
  jpeg_compress_struct codec{.err = &errors};
  const Owner<jpeg_compress_struct, jpeg_destroy_compress> owner(&codec);
  jpeg_create_compress(&codec);
  const Stream file(std::fopen((folder / "deep.jpg").c_str(), "wb"));
  jpeg_stdio_dest(&codec, file.get());
  codec.image_width = codec.image_height = codec.input_components = 1;
  codec.in_color_space = JCS_GRAYSCALE;
  codec.data_precision = 12;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, 100, TRUE);
  jpeg_start_compress(&codec, TRUE);
  J12SAMPLE sample = 3001;
  J12SAMPROW row = &sample;
  jpeg12_write_scanlines(&codec, &row, 1);
  jpeg_finish_compress(&codec);
  const LoadedImage image = read_image(folder / "deep.jpg");
  EXPECT_EQ(samples_of(image), as_rgb(scaled({3001}, 4095)));
  EXPECT_EQ(image.depth, 12);
}

}  // namespace
}  // namespace lumascope
