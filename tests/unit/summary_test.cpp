#include "bench/summary.hpp"

#include <gtest/gtest.h>

#include "core/table.hpp"
#include "core/units.hpp"

namespace lumascope {
namespace {

/// Two sizes. A time of 0 stands for a wrong result.
std::string summary_of_times(const std::map<std::string, std::array<double, 2>>& kernels) {
  BenchReport report{.races = {{.size = {8, 8}}, {.size = {64, 64}}}};
  for (std::size_t race = 0; race < 2; ++race) {
    std::vector<BenchRow> rows;
    std::vector<std::vector<double>> times;
    for (const auto& [name, own] : kernels) {
      times.emplace_back(50, own[race]);
      rows.push_back({.kernel = name,
                      .race = race,
                      .time = summarise(times.back()),
                      .fault = own[race] > 0 ? "" : "wrong"});
    }
    rank(rows, times, {.timer_step_us = 0.1});
    std::ranges::copy(rows, std::back_inserter(report.rows));
  }
  return summarise_races(report);
}

TEST(BenchSummary, HasKernelsBySizesAndNamesTheWinner) {
  EXPECT_EQ(summary_of_times({{"a", {2, 80}}, {"b", {4, 10}}}), R"(
Summary, in µs; * is clearly first
  kernel  timing   8×8   64×64
  a       cold    2.00*  80.00
  b       cold    4.00   10.00*
b wins: over 2 races it is 2.000× as fast as a, and it is clearly first in 1. a is clearly first in 1.
)");
}

TEST(Figures, HaveHumanUnits) {
  EXPECT_EQ(duration_text(28.44), "28.4 µs");
  EXPECT_EQ(duration_text(999.96), "1 ms");
  EXPECT_EQ(duration_text(106189.1), "106 ms");
  EXPECT_EQ(duration_text(2.5e6), "2.5 s");
  EXPECT_EQ(microseconds(106189.1), "106,189");
  EXPECT_EQ(amount_text(999'600), "1 million");
  EXPECT_EQ(share_text(0.5), "50%");
  EXPECT_EQ(share_text(1e-9), "under 0.001%");
  Verdict verdict{.wrong = 1};
  std::tie(verdict.max_absolute, verdict.max_ulps, verdict.max_share) =
      std::tuple(0.5F, 2.78e7F, 2.78e5F);
  EXPECT_TRUE(to_string(verdict, SampleType::f32)
                  .ends_with("0.5 (27.8 million ULP, 278,000× the tolerance)"));
}

TEST(Tables, LeaveOutAnEmptyColumn) {
  EXPECT_EQ(format_table({{"kernel", "of peak", "GB/s", "rival"}, {"a", "-", "1"}, {"b", "", "-"}},
                         "<>><"),
            "  kernel  GB/s\n  a          1\n  b          -\n");
}

TEST(BenchSummary, NamesNoWinnerWithinTheTimersStep) {
  EXPECT_NE(summary_of_times({{"a", {2, 10}}, {"b", {2.05, 10}}}).find("There is no clear winner"),
            std::string::npos);
}

TEST(BenchSummary, AKernelThatIsWrongAnywhereCannotWin) {
  EXPECT_TRUE(summary_of_times({{"a", {1, 0}}, {"b", {4, 10}}})
                  .ends_with("b wins, as the only kernel that passes.\nA kernel that does not pass "
                             "cannot win: a.\n"));
}

}  // namespace
}  // namespace lumascope
