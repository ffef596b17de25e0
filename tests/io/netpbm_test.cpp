#include "support.hpp"

namespace lumascope {
namespace {

using namespace fixtures;
using Pnm = FileTest;
using Pfm = FileTest;

TEST_F(Pnm, DividesByAnyMaximum) {
  EXPECT_EQ(samples_of(read("P6 1 1 100\n" + bytes({10, 32, 100}))), scaled({10, 32, 100}, 100));
  EXPECT_EQ(samples_of(read("P5 2 1 1023\n" + bytes({1, 2, 3, 255}))),
            as_rgb(scaled({258, 1023}, 1023)));
}

TEST_F(Pnm, ReadsAsciiWithComments) {
  EXPECT_EQ(samples_of(read("P3# a\n1 # b\r\n1\n9#c\n1 2 # d\n3")), scaled({1, 2, 3}, 9));
  EXPECT_EQ(samples_of(read("P2 2 1 65535 0 65534\n")), as_rgb(scaled({0, 65534}, 65535)));
}

TEST_F(Pnm, WarnsWhenTheLastNumberMayBeCut) {
  EXPECT_TRUE(has_note(read("P2 1 1 255 25"), "lost digits"));
  EXPECT_TRUE(read("P2 1 1 255 25\n").notes.empty());
  EXPECT_TRUE(read("P2 1 1 255 26").notes.empty());
}

TEST_F(Pnm, SaysWhenItReadsTheFirstOfAStream) {
  EXPECT_TRUE(has_note(read("P5 1 1 255\naP5 1 1 255\nb"), "the first was read"));
  EXPECT_TRUE(read("P5 1 1 255\na\n").notes.empty());
}

TEST_F(Pnm, OneIsBlackInABitmap) {
  const Floats expected = as_rgb({0, 1, 0, 1, 1, 0});
  EXPECT_EQ(samples_of(read("P1 3 2\n101\n0 0 1")), expected);
  EXPECT_EQ(samples_of(read("P4 3 2\n" + bytes({0b10100000, 0b00100000}))), expected);
}

TEST_F(Pnm, TellsAWindowsLineEndFromASample) {
  const Floats expected = as_rgb(scaled({'\n', 7}));
  EXPECT_EQ(samples_of(read("P5\r\n2 1\r\n255\r\n\n\7")), expected);
  EXPECT_EQ(samples_of(read("P5\r2 1\r255\r\n\7")), expected);
}

TEST_F(Pnm, SkipsAByteOrderMark) {
  EXPECT_EQ(samples_of(read("\xef\xbb\xbfP3\r\n1 1\r\n9\r\n1 2 3\r\n")), scaled({1, 2, 3}, 9));
  EXPECT_EQ(samples_of(read("\xef\xbb\xbfP1 2 1 01")), as_rgb({1, 0}));
  EXPECT_TRUE(refused("\xef\xbb\xbfP25 1 1 255 7", "not an image"));
}

TEST_F(Pnm, RefusesBadNumbers) {
  EXPECT_TRUE(refused("P2 1 1 9 10", "above the maximum"));
  EXPECT_TRUE(refused("P1 1 1 2", "above the maximum"));
  EXPECT_TRUE(refused("P2 1 1 0 0", "from 1 to 65535"));
  EXPECT_TRUE(refused("P2 1 1 9 -1", "a sample"));
  EXPECT_TRUE(refused("P2 one 1 9 1", "the width"));
  EXPECT_TRUE(refused("P2 0 1 9 1", "no pixels"));
}

TEST_F(Pfm, RowsRunBottomToTop) {
  const LoadedImage image = read("PF\n1 2\n-1.0\n" + raw<float>({1, 2, 3, -4, 5e9, 6}));
  EXPECT_EQ(samples_of(image), (Floats{-4, 5e9, 6, 1, 2, 3}));
  EXPECT_TRUE(image.scene_linear);
}

TEST_F(Pfm, ReadsBigEndianWithWindowsLineEnds) {
  const LoadedImage image = read("Pf\r\n1 1\r\n2.5\r\n" + bytes({0x3f, 0xc0, 0, 0}));
  EXPECT_EQ(samples_of(image), as_rgb({1.5}));
  EXPECT_TRUE(has_note(image, "scale of 2.5"));
}

TEST_F(Pfm, RefusesAnUnclearHeader) {
  EXPECT_TRUE(refused("Pf\n1 1\n0\n" + raw<float>({1}), "byte order"));
  EXPECT_TRUE(refused("Pf\n1 1\n-1 \n" + raw<float>({1}), "extra space"));
}

TEST_F(FileTest, PamNamesItsFieldsInAnyOrder) {
  const std::string header =
      "P7\n# note\nMAXVAL 1000\nDEPTH 2\nHEIGHT 1\nWIDTH 1\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n";
  EXPECT_EQ(samples_of(read(header + fixtures::bytes({1, 244, 0, 0}))), as_rgb({0.5}));
  EXPECT_TRUE(refused("P7 WIDTH 1 HEIGHT 1 DEPTH 4 MAXVAL 255 TUPLTYPE CMYK ENDHDR\nabcd", "CMYK"));
}

}  // namespace
}  // namespace lumascope
