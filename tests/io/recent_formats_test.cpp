// QOI, JPEG XL, AVIF and HEIC.

#include <jxl/encode_cxx.h>
#include <libheif/heif.h>

#include <cstring>

#include "io/owner.hpp"
#include "support.hpp"

namespace lumascope {
namespace {

using namespace fixtures;
using Qoi = FileTest;
using Jxl = FileTest;
using Avif = FileTest;

TEST_F(Qoi, ReadsEveryKindOfCode) {
  // A whole pixel, a small step, a large one, a run of two, one with alpha, and the first again.
  const int first = (3 * 10 + 5 * 20 + 7 * 30 + 11 * 255) % 64;
  const std::string codes =
      bytes({0xfe, 10, 20, 30, 0b01111000, 0x80 + 32 + 5, 0x97, 0xc1, 0xff, 1, 2, 3, 4, first});
  EXPECT_EQ(
      samples_of(read(qoi({7, 1}, codes))),
      scaled({10, 20, 30, 11, 20, 28, 17, 25, 32, 17, 25, 32, 17, 25, 32, 1, 2, 3, 10, 20, 30}));
  EXPECT_TRUE(refused(qoi({6, 1}, codes), "do not end"));
}

/// 3×2 grays of 16 bits, without loss.
std::string jxl(const std::vector<std::uint16_t>& grays, int orientation) {
  const JxlEncoderPtr encoder = JxlEncoderMake(nullptr);
  JxlBasicInfo info;
  JxlEncoderInitBasicInfo(&info);
  std::tie(info.xsize, info.ysize, info.bits_per_sample, info.num_color_channels) =
      std::tuple(3, 2, 16, 1);
  info.uses_original_profile = JXL_TRUE;
  info.orientation = static_cast<JxlOrientation>(orientation);
  JxlEncoderSetBasicInfo(encoder.get(), &info);
  JxlColorEncoding colours;
  JxlColorEncodingSetToSRGB(&colours, JXL_TRUE);
  JxlEncoderSetColorEncoding(encoder.get(), &colours);
  JxlEncoderFrameSettings* frame = JxlEncoderFrameSettingsCreate(encoder.get(), nullptr);
  JxlEncoderSetFrameLossless(frame, JXL_TRUE);
  const JxlPixelFormat format{1, JXL_TYPE_UINT16, JXL_NATIVE_ENDIAN, 0};
  JxlEncoderAddImageFrame(frame, &format, grays.data(), 2 * grays.size());
  JxlEncoderCloseInput(encoder.get());
  std::string file(4096, '\0');
  auto* next = reinterpret_cast<std::uint8_t*>(file.data());
  std::size_t room = file.size();
  EXPECT_EQ(JxlEncoderProcessOutput(encoder.get(), &next, &room), JXL_ENC_SUCCESS);
  return file.substr(0, file.size() - room);
}

TEST_F(Jxl, KeepsSixteenBitsAndFollowsEveryOrientation) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const LoadedImage image = read(jxl({1, 2, 3, 4, 5, 6}, orientation));
    EXPECT_EQ(image.pixels.size().width, orientation < 5 ? 3 : 2);
    EXPECT_EQ(samples_of(image), as_rgb(scaled(one_to_six_upright(orientation), 65535)));
  }
  expect_truncations_refused(jxl({1, 2, 3, 4, 5, 6}, 1));
}

/// 18×10 pixels of one colour.
void write_avif(const fs::path& file, const std::array<std::uint16_t, 3>& colour, int depth) {
  const Owner<heif_context, heif_context_free> context(heif_context_alloc());
  heif_encoder* encoder = nullptr;
  const heif_encoder_descriptor* aom = nullptr;
  ASSERT_EQ(heif_get_encoder_descriptors(heif_compression_AV1, "aom", &aom, 1), 1);
  heif_context_get_encoder(context.get(), aom, &encoder);
  const Owner<heif_encoder, heif_encoder_release> encoder_owner(encoder);
  heif_encoder_set_lossy_quality(encoder, 100);
  heif_image* image = nullptr;
  heif_image_create(18, 10, heif_colorspace_RGB, heif_chroma_444, &image);
  const Owner<heif_image, heif_image_release> image_owner(image);
  for (int c = 0; c < 3; ++c) {
    const auto channel = static_cast<heif_channel>(heif_channel_R + c);
    heif_image_add_plane(image, channel, 18, 10, depth);
    int pitch = 0;
    std::uint8_t* plane = heif_image_get_plane(image, channel, &pitch);
    const int step = depth > 8 ? 2 : 1;
    for (int at = 0; at < 10 * pitch; at += step) std::memcpy(plane + at, &colour[c], step);
  }
  ASSERT_EQ(heif_context_encode_image(context.get(), image, encoder, nullptr, nullptr).code,
            heif_error_Ok);
  ASSERT_EQ(heif_context_write_to_file(context.get(), file.c_str()).code, heif_error_Ok);
}

TEST_F(Avif, ReadsEightAndTenBits) {
  for (const int depth : {8, 10}) {
    write_avif(folder / "a", {200, 100, 50}, depth);
    const LoadedImage image = read_image(folder / "a");
    const int white = (1 << depth) - 1;
    const Floats samples = samples_of(image);
    EXPECT_EQ(image.pixels.size(), (Size{18, 10}));
    EXPECT_EQ(image.depth, depth);
    EXPECT_LT(largest_difference({samples.end() - 3, samples.end()}, scaled({200, 100, 50}, white)),
              2.5 / white);
  }
  expect_truncations_refused(contents(folder / "a"));
}

}  // namespace
}  // namespace lumascope
