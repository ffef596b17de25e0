#include "verify/diagnosis/values.hpp"

#include <gtest/gtest.h>

#include <random>

#include "support/image.hpp"

namespace lumascope {
namespace {

const Sentences kNothingFits{"nothing fits"};
constexpr int kPixels = 16384;

/// `kernel` gets the whole input and a pixel's number.
template <class Kernel>
Sentences diagnose(Kernel kernel) {
  RgbImage rgb({kPixels, 1});
  GrayImage gray(rgb.size());
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable on purpose.
  std::generate_n(rgb.span().data, 3 * kPixels,
                  [&] { return std::uniform_real_distribution(-0.5F, 1.5F)(random); });
  for (int i = 0; i < kPixels; ++i) gray.span().data[i] = kernel(rgb.view().data, i);
  return diagnose_values(pixels_of(rgb.view()), gray.view(), {}).value_or(kNothingFits);
}

float weigh(const float* rgb, int i, float red = 0.2989F, float blue = 0.114F) {
  return red * rgb[3 * i] + 0.587F * rgb[3 * i + 1] + blue * rgb[3 * i + 2];
}

TEST(Diagnosis, HasNothingToSayOfARightKernel) {
  EXPECT_EQ(diagnose([](const float* rgb, int i) { return weigh(rgb, i); }), Sentences{});
}

TEST(Diagnosis, MeasuresAWeightThatPasses) {
  EXPECT_EQ(diagnose([](const float* rgb, int i) { return weigh(rgb, i, 0.299F); }),
            Sentences{"The red weight is 0.2990, expected 0.2989."});
}

TEST(Diagnosis, SeesSwappedChannels) {
  EXPECT_EQ(diagnose([](const float* rgb, int i) { return weigh(rgb, i, 0.114F, 0.2989F); }),
            Sentences{"The red and blue channels are swapped."});
}

TEST(Diagnosis, SeesPlanarReads) {
  const Sentences found = diagnose([](const float* rgb, int i) {
    return 0.2989F * rgb[i] + 0.587F * rgb[kPixels + i] + 0.114F * rgb[2 * kPixels + i];
  });
  ASSERT_EQ(found.size(), 1);
  EXPECT_TRUE(found[0].starts_with("The input is read as three planes"));
}

TEST(Diagnosis, SeesRounding) {
  EXPECT_EQ(diagnose([](const float* rgb, int i) {
              return static_cast<float>(static_cast<_Float16>(weigh(rgb, i)));
            }),
            Sentences{"Results are rounded to half precision."});
  EXPECT_EQ(diagnose([](const float* rgb, int i) { return std::round(weigh(rgb, i) * 255) / 255; }),
            Sentences{"Results are rounded to 8 bits (multiples of 1/255)."});
}

TEST(Diagnosis, SeesClamping) {
  EXPECT_EQ(diagnose([](const float* rgb, int i) { return std::clamp(weigh(rgb, i), 0.0F, 1.0F); }),
            (Sentences{"Results are clamped: none is below 0.",
                       "Results are clamped: none is above 1."}));
  EXPECT_EQ(diagnose([](const float* rgb, int i) {
              const auto unit = [&](int channel) {
                return std::clamp(rgb[3 * i + channel], 0.0F, 1.0F);
              };
              return 0.2989F * unit(0) + 0.587F * unit(1) + 0.114F * unit(2);
            }),
            Sentences{"Inputs are clamped to [0, 1] before weighting."});
}

TEST(Diagnosis, AdmitsWhenNothingFits) {
  EXPECT_EQ(diagnose([](const float* rgb, int i) { return i == 1 ? 0.5F : weigh(rgb, i); }),
            kNothingFits);
  EXPECT_EQ(diagnose([](const float* rgb, int i) { return std::sin(9 * weigh(rgb, i)); }),
            kNothingFits);
}

TEST(Diagnosis, SeesACommonFactorEvenBesideAnotherMistake) {
  EXPECT_EQ(diagnose([](const float* rgb, int i) { return weigh(rgb, i, 0.299F) / 255; }),
            Sentences{"Every result is off by a factor of 1/255."});
  EXPECT_EQ(diagnose([](const float* rgb, int i) { return 255 * weigh(rgb, i, 0.114F, 0.2989F); }),
            (Sentences{"Every result is off by a factor of 255.",
                       "The red and blue channels are swapped."}));
}

TEST(Diagnosis, SeesWholeNumbers) {
  EXPECT_EQ(diagnose([](const float* rgb, int i) { return std::trunc(weigh(rgb, i)); }),
            Sentences{"Results are truncated to an integer, as if for 8-bit pixels."});
  EXPECT_EQ(diagnose([](const float* rgb, int i) { return std::round(255 * weigh(rgb, i)); }),
            Sentences{"Results are 255 times too large, and rounded to an integer, as if for 8-bit "
                      "pixels."});
}

}  // namespace
}  // namespace lumascope
