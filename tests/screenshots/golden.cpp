#include "screenshots/golden.hpp"

#include "io/read.hpp"
#include "io/write.hpp"

namespace lumascope::test {
namespace {

std::filesystem::path golden_file(const std::string& name) {
  return "tests/screenshots/goldens/" + name + ".png";
}

bool differs(const gfx::Screenshot& a, const gfx::Screenshot& b, std::int64_t pixel) {
  const auto off = [&](int channel) {
    return std::abs(a.rgba[4 * pixel + channel] - b.rgba[4 * pixel + channel]);
  };
  return std::max({off(0), off(1), off(2)}) > kLevelsAllowed;
}

/// The expected picture, dimmed, with differing pixels in red.
gfx::Screenshot difference(const gfx::Screenshot& expected, const gfx::Screenshot& actual) {
  gfx::Screenshot marked = expected;
  for (std::int64_t pixel = 0; pixel < expected.size.pixels(); ++pixel) {
    for (int channel = 0; channel < 3; ++channel) marked.rgba[4 * pixel + channel] /= 4;
    if (expected.size != actual.size || differs(expected, actual, pixel))
      marked.rgba[4 * pixel] = 255;
  }
  return marked;
}

}  // namespace

gfx::Screenshot read_golden(const std::string& name) {
  const PackedImage image = read_image(golden_file(name), {.as_bytes = true}).pixels;
  gfx::Screenshot golden{image.size(), std::vector<std::uint8_t>(4 * image.size().pixels(), 255)};
  for (std::int64_t i = 0; i < 3 * image.size().pixels(); ++i) {
    golden.rgba[i / 3 * 4 + i % 3] = static_cast<std::uint8_t>(image.view().data[i]);
  }
  return golden;
}

std::int64_t count_differing(const gfx::Screenshot& expected, const gfx::Screenshot& actual) {
  if (expected.size != actual.size) return expected.size.pixels();
  std::int64_t count = 0;
  for (std::int64_t pixel = 0; pixel < expected.size.pixels(); ++pixel)
    count += differs(expected, actual, pixel) ? 1 : 0;
  return count;
}

testing::AssertionResult matches_golden(const gfx::Screenshot& actual, const std::string& name) {
  if (std::getenv("LUMASCOPE_UPDATE_GOLDENS") != nullptr)
    write_screenshot(golden_file(name), actual.view());
  const gfx::Screenshot expected = read_golden(name);
  const std::int64_t differing = count_differing(expected, actual);
  if (differing == 0) return testing::AssertionSuccess();

  const std::string stem = "build/screenshot-failures/" + name;
  create_directories(std::filesystem::path(stem).parent_path());
  write_screenshot(stem + "-expected.png", expected.view());
  write_screenshot(stem + "-actual.png", actual.view());
  write_screenshot(stem + "-difference.png", difference(expected, actual).view());
  return testing::AssertionFailure() << differing << " pixels differ: see " << stem << "-*.png";
}

}  // namespace lumascope::test
