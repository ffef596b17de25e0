#include <webp/encode.h>
#include <webp/mux.h>

#include "io/owner.hpp"
#include "support.hpp"

namespace lumascope {
namespace {

using fixtures::bytes;
using Webp = FileTest;
using Mux = Owner<WebPMux, WebPMuxDelete>;

WebPData data_of(const std::string& text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

std::string taken(const WebPData& data) {
  const Owner<std::uint8_t, WebPFree> owner(const_cast<std::uint8_t*>(data.bytes));
  return {data.bytes, data.bytes + data.size};
}

std::string lossless(Size size, const std::string& rgba) {
  std::uint8_t* file = nullptr;
  const std::size_t length =
      WebPEncodeLosslessRGBA(data_of(rgba).bytes, size.width, size.height, 4 * size.width, &file);
  return taken({file, length});
}

std::string assembled(const Mux& mux) {
  WebPData file{};
  EXPECT_EQ(WebPMuxAssemble(mux.get(), &file), WEBP_MUX_OK);
  return taken(file);
}

TEST_F(Webp, ReadsLosslessAndIgnoresAlpha) {
  const std::string file = lossless({2, 1}, bytes({1, 2, 3, 9, 40, 50, 60, 255}));
  EXPECT_EQ(samples_of(read(file)), scaled({1, 2, 3, 40, 50, 60}));
  expect_truncations_refused(file);
}

TEST_F(Webp, ReadsLossy) {
  const std::string gray(16 * 16 * 3, 100);
  std::uint8_t* start = nullptr;
  const std::size_t length = WebPEncodeRGB(data_of(gray).bytes, 16, 16, 48, 100, &start);
  const std::string file = taken({start, length});
  EXPECT_LT(largest_difference(samples_of(read(file)), Floats(gray.size(), 100.F / 255)), 0.01F);
  expect_truncations_refused(file);
}

TEST_F(Webp, FollowsExifOrientation) {
  std::string rgba;
  for (int value = 1; value <= 6; ++value) rgba += bytes({value, value, value, 255});
  const std::string still = lossless({3, 2}, rgba);
  const std::string block = fixtures::exif(6);
  const WebPData pixels = data_of(still);
  const WebPData exif = data_of(block);
  const Mux mux(WebPMuxCreate(&pixels, 1));
  ASSERT_EQ(WebPMuxSetChunk(mux.get(), "EXIF", &exif, 1), WEBP_MUX_OK);
  EXPECT_EQ(samples_of(read(assembled(mux))), as_rgb(scaled(one_to_six_upright(6))));
}

TEST_F(Webp, ReadsTheFirstFrameAndSaysSo) {
  const Mux mux(WebPMuxNew());
  for (const int red : {10, 20}) {
    const std::string still = lossless({1, 1}, bytes({red, 0, 0, 255}));
    const WebPMuxFrameInfo frame{.bitstream = data_of(still), .duration = 1, .id = WEBP_CHUNK_ANMF};
    ASSERT_EQ(WebPMuxPushFrame(mux.get(), &frame, 1), WEBP_MUX_OK);
  }
  const WebPMuxAnimParams forever{};
  ASSERT_EQ(WebPMuxSetAnimationParams(mux.get(), &forever), WEBP_MUX_OK);
  const LoadedImage image = read(assembled(mux));
  EXPECT_EQ(samples_of(image), scaled({10, 0, 0}));
  EXPECT_TRUE(has_note(image, "first frame"));
}

}  // namespace
}  // namespace lumascope
