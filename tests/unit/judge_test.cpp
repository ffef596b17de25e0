#include <gtest/gtest.h>

#include <array>

#include "core/inspection.hpp"

namespace lumascope {
namespace {

Outcome outcome(std::array<float, 3> rgb, float got, const Criteria& criteria = {}) {
  return judge(rgb.data(), got, criteria).outcome;
}

TEST(Judge, AllowsTheToleranceAndNoMore) {
  // The reference is 0.9999, so 1.9999e-4 is allowed.
  EXPECT_EQ(outcome({1, 1, 1}, 0.9999F + 1.9e-4F), Outcome::right);
  EXPECT_EQ(outcome({1, 1, 1}, 0.9999F + 2.1e-4F), Outcome::wrong);
  EXPECT_EQ(outcome({1, 1, 1}, 0.9999F - 2.1e-4F), Outcome::wrong);
}

TEST(Judge, MeasuresTheErrorThreeWays) {
  const std::array rgb = {0.5F, 0.0F, 0.0F};
  const PixelError error = judge(rgb.data(), 0.5F + 3 * 0x1p-24F, {{1, 0, 0}, {1e-6, 0}});
  EXPECT_EQ(error.absolute, 3 * 0x1p-24F);
  EXPECT_EQ(error.ulps, 3);
  EXPECT_NEAR(error.share, 0.1788, 1e-4);
}

TEST(Judge, PassesFloatRoundingWhenLargeTermsCancel) {
  const std::array rgb = {1e30F, -5.09199e29F, 0.0F};
  const float got = 0.2989F * rgb[0] + 0.5870F * rgb[1];
  ASSERT_GT(std::abs(got - reference_gray(rgb.data(), {})), 1e-4 * std::abs(got));
  EXPECT_EQ(outcome(rgb, got), Outcome::right);
  EXPECT_EQ(outcome(rgb, got + 1e24F), Outcome::wrong);
}

TEST(Judge, WantsNanAndInfWhereTheReferenceHasThem) {
  EXPECT_EQ(outcome({NAN, 0, 0}, NAN), Outcome::right);
  EXPECT_EQ(outcome({NAN, 0, 0}, 0), Outcome::wrong);
  EXPECT_EQ(outcome({NAN, 0, 0}, INFINITY), Outcome::wrong_inf);
  EXPECT_EQ(outcome({INFINITY, 0, 0}, INFINITY), Outcome::right);
  EXPECT_EQ(outcome({INFINITY, 0, 0}, -INFINITY), Outcome::wrong_inf);
  EXPECT_EQ(outcome({INFINITY, 0, 0}, NAN), Outcome::wrong_nan);
  EXPECT_EQ(outcome({INFINITY, -INFINITY, 0}, NAN), Outcome::right);
  EXPECT_EQ(outcome({INFINITY, -INFINITY, 0}, INFINITY), Outcome::wrong_inf);
  EXPECT_EQ(outcome({0, 0, 0}, NAN), Outcome::wrong_nan);
  EXPECT_EQ(outcome({1e38F, 0, 0}, INFINITY), Outcome::wrong_inf);
}

TEST(Judge, AcceptsOverflowThatFloatCannotAvoid) {
  EXPECT_EQ(outcome({FLT_MAX, FLT_MAX, 0}, INFINITY, {{1, 1, 0}}), Outcome::right);
  EXPECT_EQ(outcome({FLT_MAX, FLT_MAX, 0}, NAN, {{2, -2, 0}}), Outcome::right);
  EXPECT_EQ(outcome({FLT_MAX, FLT_MAX, 0}, -INFINITY, {{1, 1, 0}}), Outcome::wrong_inf);
}

TEST(Judge, KnowsPoisonEvenWhereANanIsDue) {
  EXPECT_EQ(outcome({NAN, 0, 0}, std::bit_cast<float>(kPoisonBits)), Outcome::unwritten);
}

TEST(Marks, RiseWithTheError) {
  EXPECT_EQ(mark_of({}, ErrorScale::tolerance), 0);
  EXPECT_EQ(mark_of({.ulps = 2}, ErrorScale::ulp), kMarkFullScale / 2);
  EXPECT_EQ(mark_of({.ulps = 900}, ErrorScale::ulp), kMarkFullScale);
  EXPECT_EQ(mark_of({.share = 1}, ErrorScale::tolerance), kMarkFullScale);
  EXPECT_GT(mark_of({Outcome::wrong}, ErrorScale::ulp), kMarkFullScale);
}

}  // namespace
}  // namespace lumascope
