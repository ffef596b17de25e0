#include <ImfChannelList.h>
#include <ImfDeepScanLineOutputFile.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputPart.h>

#include <algorithm>
#include <cmath>

#include "support.hpp"

namespace lumascope {
namespace {

using Exr = FileTest;

struct Part {
  std::map<std::string, Floats> channels;
  Imath::Box2i data{{0, 0}, {0, 0}};
  Imath::Box2i display = data;
  Imf::PixelType type = Imf::FLOAT;
  Imf::Compression compression = Imf::ZIP_COMPRESSION;
  bool tiled = false;
};

Imf::Header header_of(const Part& part, std::size_t index) {
  Imf::Header header(part.display, part.data);
  header.setName("part" + std::to_string(index));
  header.setType(part.tiled ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
  if (part.tiled) header.setTileDescription({16, 16});
  header.compression() = part.compression;
  for (const auto& [name, values] : part.channels) header.channels().insert(name, {part.type});
  return header;
}

void write_part(Imf::MultiPartOutputFile& file, int index, const Part& part) {
  Imf::FrameBuffer buffer;
  std::map<std::string, std::vector<Imath::half>> halves;
  for (const auto& [name, values] : part.channels) {
    halves[name].assign(values.begin(), values.end());
    const void* start = values.data();
    if (part.type == Imf::HALF) start = halves[name].data();
    buffer.insert(name, Imf::Slice::Make(part.type, start, part.data));
  }
  if (part.tiled) {
    Imf::TiledOutputPart tiles(file, index);
    tiles.setFrameBuffer(buffer);
    tiles.writeTiles(0, tiles.numXTiles() - 1, 0, tiles.numYTiles() - 1);
  } else {
    Imf::OutputPart rows(file, index);
    rows.setFrameBuffer(buffer);
    rows.writePixels(part.data.size().y + 1);
  }
}

std::string exr(const std::vector<Part>& parts) {
  std::vector<Imf::Header> headers;
  headers.reserve(parts.size());
  for (const Part& part : parts) headers.push_back(header_of(part, headers.size()));
  Imf::StdOSStream memory;
  {
    Imf::MultiPartOutputFile file(memory, headers.data(), static_cast<int>(headers.size()));
    for (int i = 0; i < std::ssize(parts); ++i) write_part(file, i, parts[i]);
  }
  return memory.str();
}

/// Taller than a band, with values that a half holds exactly and an alpha of zero.
std::pair<Part, Floats> ramps() {
  Part part{.data = {{-3, 5}, {16, 304}}};
  Floats rgb;
  for (int y = 0; y < 300; ++y) {
    for (int x = 0; x < 20; ++x) {
      rgb.insert(rgb.end(), {1 + x / 64.F, 1 + y / 512.F, 1.25F});
      for (int c = 0; c < 3; ++c) part.channels[{"RGB"[c]}].push_back(rgb[rgb.size() - 3 + c]);
      part.channels["A"].push_back(0);
    }
  }
  return {part, rgb};
}

TEST_F(Exr, ReadsEveryCompressionTypeAndTiling) {
  auto [part, expected] = ramps();
  for (int method = 0; method < Imf::NUM_COMPRESSION_METHODS; ++method) {
    part.compression = static_cast<Imf::Compression>(method);
    for (int variant = 0; variant < 4; ++variant) {
      part.type = (variant & 1) != 0 ? Imf::HALF : Imf::FLOAT;
      part.tiled = (variant & 2) != 0;
      EXPECT_LE(largest_difference(samples_of(read(exr({part}))), expected),
                Imf::isLossyCompression(part.compression) ? 0.03F : 0)
          << method << ", " << variant;
    }
  }
}

TEST_F(Exr, ShowsTheDisplayWindow) {
  Part part{{{"Y", {1, 2, 3, 4}}}, {{-1, 1}, {0, 2}}, {{0, 0}, {1, 1}}};
  const LoadedImage image = read(exr({part}));
  EXPECT_EQ(samples_of(image), as_rgb({0, 0, 2, 0}));
  EXPECT_TRUE(has_note(image, "display window"));
  part.display = {{7, 7}, {7, 7}};
  EXPECT_EQ(samples_of(read(exr({part}))), as_rgb({0}));
}

TEST_F(Exr, SaysWhichChannelsItTook) {
  const LoadedImage lone = read(exr({{{{"Z", {0.1F}}}}}));
  EXPECT_EQ(samples_of(lone), as_rgb({0.1F}));
  EXPECT_TRUE(has_note(lone, "'Z'"));

  Part passes{{{"Z", {9}}}};
  for (const std::string layer : {"View.AO.", "View.Combined."}) {
    for (const char c : {'R', 'G', 'B'}) passes.channels[layer + c] = {layer[5] + c / 2.F};
  }
  const LoadedImage layered = read(exr({passes}));
  EXPECT_EQ(samples_of(layered), (Floats{'C' + 'R' / 2.F, 'C' + 'G' / 2.F, 'C' + 'B' / 2.F}));
  EXPECT_TRUE(has_note(layered, "'View.Combined'"));

  const LoadedImage multi = read(exr({{{{"Z", {9}}}}, {{{"R", {1}}, {"G", {2}}}}}));
  EXPECT_EQ(samples_of(multi), (Floats{1, 2, 0}));
  EXPECT_TRUE(has_note(multi, "'part1'"));
  EXPECT_TRUE(has_note(multi, "missing colour"));

  EXPECT_TRUE(refused(exr({{{{"u", {1}}, {"v", {2}}}}}), "u, v"));
}

TEST_F(Exr, RebuildsColourFromLuminanceAndChroma) {
  const std::vector<Imf::Rgba> pixels(4 * 300, {0.8F, 0.4F, 0.1F});
  {
    Imf::RgbaOutputFile file((folder / "yc").c_str(), 4, 300, Imf::WRITE_YC);
    file.setFrameBuffer(pixels.data(), 1, 4);
    file.writePixels(300);
  }
  Floats expected;
  for (const Imf::Rgba& pixel : pixels)
    expected.insert(expected.end(), {pixel.r, pixel.g, pixel.b});
  EXPECT_LT(largest_difference(samples_of(read_image(folder / "yc")), expected), 0.02F);
}

TEST_F(Exr, RefusesDeepDataByName) {
  Imf::Header header = header_of({{{"Z", {}}}}, 0);
  header.setType(Imf::DEEPSCANLINE);
  header.compression() = Imf::NO_COMPRESSION;
  Imf::StdOSStream memory;
  {
    const Imf::DeepScanLineOutputFile file(memory, header);
  }
  EXPECT_TRUE(refused(memory.str(), "deep"));
}

TEST_F(Exr, RefusesMissingAndDamagedChunks) {
  Part part = ramps().first;
  std::string file = exr({part});
  expect_truncations_refused(file);
  EXPECT_TRUE(refused(file.replace(file.size() - 20, 20, 20, 'x'), "cannot decode"));
  part.tiled = true;
  expect_truncations_refused(exr({part, part}));
}

TEST_F(SampleTest, ExrSamplesKeepTheirValues) {
  EXPECT_EQ(sample("openexr/t01.exr").pixels.size(), (Size{400, 300}));
  EXPECT_EQ(sample("openexr/t07.exr").pixels.size(), (Size{481, 371}));
  EXPECT_EQ(sample("openexr/ColorCodedLevels.exr").pixels.size(), (Size{512, 512}));
  EXPECT_TRUE(has_note(sample("openexr/WideFloatRange.exr"), "'G'"));
  const Floats halves = samples_of(sample("openexr/AllHalfValues.exr"));
  EXPECT_EQ(std::ranges::count_if(halves, [](float v) { return std::isnan(v); }), 3 * 2046);
  EXPECT_EQ(std::ranges::count_if(halves, [](float v) { return std::isinf(v); }), 3 * 2);
}

}  // namespace
}  // namespace lumascope
