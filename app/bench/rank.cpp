#include "bench/report.hpp"
#include "worker/kernel_file.hpp"

namespace lumascope {

void rank(std::span<BenchRow> rows, std::span<const std::vector<double>> times,
          const DeviceInfo& device) {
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
    // Each kernel file is timed in a process of its own.
    const bool apart = is_kernel_file(rows[own].kernel) || is_kernel_file(rows[best_other].kernel);
    const double resolution = device.timer_step_us + (apart ? device.process_offset_us : 0);
    rows[own].against_rival = compare_paired(times[own], times[best_other], resolution);
  }
}

}  // namespace lumascope
