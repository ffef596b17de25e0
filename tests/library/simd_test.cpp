#include <gtest/gtest.h>

#include "backend/simd/gray_run.hpp"
#include "reference.hpp"

namespace lumascope::simd {
namespace {

using reference::kBt601;
using Convert = void (*)(const GrayRun&);

/// Random pixels in a buffer of exactly their size, so that a sanitizer sees any read beyond them.
struct RandomRun {
  static constexpr std::byte kGuard{0xA5};
  static constexpr int kGuardBytes = 64;

  std::vector<std::byte> input;
  std::vector<std::byte> output;
  GrayRun run;
  std::size_t channel_pitch;

  RandomRun(PixelFormat format, SampleType type, int pixels, const reference::Weights& weights)
      : input(pixels * format.pixel_bytes()),
        output(pixels * bytes_of(type) + 2 * kGuardBytes, kGuard),
        run{input.data(),
            format,
            input.size() / format.planes(),
            &output[kGuardBytes],
            type,
            pixels,
            weights,
            false},
        channel_pitch(format.planar ? run.plane_pitch : format.sample_bytes()) {
    std::minstd_rand random(pixels);
    for (int i = 0; i < pixels; ++i) {
      reference::write_random_pixel(&input[i * format.step_bytes()], channel_pitch, format, random);
    }
  }

  void expect_right() const {
    for (int i = 0; i < run.pixels; ++i) {
      const GrayRun pixel = run.part(i, 1);
      ASSERT_TRUE(reference::is_right(pixel.input, channel_pitch, run.format, pixel.output,
                                      run.output_type, run.weights))
          << "pixel " << i << " of " << run.pixels;
    }
    EXPECT_EQ(std::count(output.begin(), output.begin() + kGuardBytes, kGuard), kGuardBytes);
    EXPECT_EQ(std::count(output.end() - kGuardBytes, output.end(), kGuard), kGuardBytes);
  }
};

template <class Check>
void for_each_pair(const Check& check) {
  for (const PixelFormat format : reference::colour_formats()) {
    for (const SampleType type : reference::kTypes) {
      SCOPED_TRACE(reference::name_of(format, type));
      check(format, type);
    }
  }
}

void expect_right(PixelFormat format, SampleType type, int pixels,
                  const reference::Weights& weights) {
  for (const Convert function : {convert, convert_plainly}) {
    const RandomRun random(format, type, pixels, weights);
    function(random.run);
    random.expect_right();
  }
}

TEST(Simd, ConvertsEveryPairOfFormatsAtAnyLength) {
  for_each_pair([](PixelFormat format, SampleType type) {
    for (const int pixels : {0, 1, 7, 32, 65, 501}) expect_right(format, type, pixels, kBt601);
  });
}

TEST(Simd, IsAccurateWithOddWeights) {
  for_each_pair([](PixelFormat format, SampleType type) {
    for (const auto& weights : reference::kOddWeights) {
      SCOPED_TRACE(testing::PrintToString(weights));
      expect_right(format, type, 200, weights);
    }
  });
}

TEST(Simd, ValuesDependOnNeitherWhereARunBeginsNorOnTheCache) {
  for_each_pair([](PixelFormat format, SampleType type) {
    constexpr int kPixels = 300;
    const RandomRun whole(format, type, kPixels, kBt601);
    convert(whole.run);
    for (const int length : {1, 37, 150}) {
      RandomRun parts(format, type, kPixels, kBt601);
      parts.run.bypass_cache = true;
      for (int first = 0; first < kPixels; first += length) {
        convert(parts.run.part(first, std::min(length, kPixels - first)));
      }
      EXPECT_EQ(parts.output, whole.output) << "in runs of " << length;
    }
  });
}

TEST(Simd, EqualsOpenCvOnEveryColour) {
  const std::vector<std::byte> bgr = reference::every_colour();
  for (const Convert function : {convert, convert_plainly}) {
    std::vector<std::byte> gray(reference::kColours);
    function({bgr.data(),
              {ChannelOrder::bgr, SampleType::u8},
              0,
              gray.data(),
              SampleType::u8,
              reference::kColours,
              kBt601,
              false});
    EXPECT_EQ(reference::count_unlike_opencv(gray), 0);
  }
}

}  // namespace
}  // namespace lumascope::simd
