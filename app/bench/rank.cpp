#include "bench/report.hpp"

namespace lumascope {

void rank(std::span<BenchRow> rows, std::span<const std::vector<double>> times,
          const RankingRule& rule) {
  const auto figure_of = [&](std::size_t i) {
    const Summary summary = summarise(times[i]);
    return rule.by_mean ? summary.mean : summary.median;
  };
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].passed()) order.emplace_back(figure_of(i), i);
  }
  std::ranges::sort(order);
  for (std::size_t place = 0; place < order.size(); ++place) {
    const auto [own_figure, own] = order[place];
    rows[own].rank = static_cast<int>(place) + 1;
    if (order.size() == 1) break;
    const auto [rival_figure, best_other] = order[place == 0 ? 1 : 0];
    rows[own].rival = rows[best_other].label();
    const bool apart = rows[own].has_own_process || rows[best_other].has_own_process;
    const double resolution = rule.timer_step_us + (apart ? rule.process_offset_us : 0);
    rows[own].against_rival = compare_paired(times[own], times[best_other], resolution);
    rows[own].against_rival.speedup = rival_figure / own_figure;
  }
}

bool is_a_bound(double floor_us, std::span<const BenchRow> rows) {
  return std::ranges::none_of(rows, [&](const BenchRow& row) {
    return row.passed() && row.time && row.time->median < floor_us;
  });
}

}  // namespace lumascope
