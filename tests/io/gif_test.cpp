#include "support.hpp"

namespace lumascope {
namespace {

using namespace fixtures;
using Gif = FileTest;

TEST_F(Gif, TransparentPixelsKeepTheirColour) {
  const std::string red_is_transparent = bytes({'!', 0xf9, 4, 1, 0, 0, 1, 0});
  const LoadedImage image = read(gif({2, 1}, red_is_transparent + gif_frame({2, 1}, {1, 3})));
  EXPECT_EQ(samples_of(image), (Floats{1, 0, 0, 0, 0, 1}));
  EXPECT_TRUE(image.notes.empty());
}

TEST_F(Gif, ReadsTheFirstFrameAndSaysSo) {
  const LoadedImage image = read(gif({2, 2}, gif_frame({1, 1}, {2}) + gif_frame({1, 1}, {3})));
  EXPECT_EQ(samples_of(image), (Floats{0, 1, 0}));
  EXPECT_TRUE(has_note(image, "first frame"));
  EXPECT_TRUE(has_note(image, "part of its canvas"));
}

TEST_F(Gif, RefusesAFrameThatIsOnePixelShort) {
  EXPECT_TRUE(refused(gif({2, 2}, gif_frame({2, 2}, {1, 2, 3})), "fewer pixels"));
}

TEST_F(Gif, PutsInterlacedRowsInOrder) {
  std::string frame = gif_frame({1, 4}, {0, 2, 1, 3});
  frame[9] |= 0x40;
  EXPECT_EQ(samples_of(read(gif({1, 4}, frame))), (Floats{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}));
}

}  // namespace
}  // namespace lumascope
