#include "bench/report.hpp"

namespace lumascope {

void rank(std::span<BenchRow> rows, std::span<const std::vector<double>> times,
          double timer_step_us) {
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].passed()) order.emplace_back(summarise(times[i]).median, i);
  }
  std::ranges::sort(order);
  for (std::size_t place = 0; place < order.size(); ++place) {
    const std::size_t own = order[place].second;
    rows[own].rank = static_cast<int>(place) + 1;
    if (order.size() == 1) break;
    const std::size_t best_other = order[place == 0 ? 1 : 0].second;
    rows[own].rival = rows[best_other].label();
    rows[own].against_rival = compare_paired(times[own], times[best_other], timer_step_us);
  }
}

}  // namespace lumascope
