#include "bench/regression.hpp"

#include <algorithm>

#include "bench/report.hpp"
#include "core/table.hpp"

namespace lumascope {
namespace {

/// Both are shares of the old median.
std::string judgement(double change, double noise) {
  if (change > noise) return "REGRESSION";
  if (change < -noise) return "faster";
  return std::abs(change) < 0.1 ? "within noise" : "too noisy to tell";
}

}  // namespace

Regressions find_regressions(const Baseline& before, const Baseline& now, double resolution_us) {
  const auto identity = [](const PastResult& r) {
    return std::tie(r.kernel, r.image, r.pixels, r.size, r.timing, r.transport, r.pitched);
  };
  Regressions found;
  std::vector<std::vector<std::string>> table = {
      {"kernel", "size", "timing", "before µs", "now µs", "change"}};
  for (const PastResult& result : now.results) {
    const auto old = std::ranges::find(before.results, identity(result), identity);
    if (old == before.results.end()) continue;
    const double change = result.median_us - old->median_us;
    const double noise =
        old->spread_us + result.spread_us + kRunToRunShare * old->median_us + resolution_us;
    ++found.compared;
    found.regressed += change > noise ? 1 : 0;
    table.push_back({result.kernel + (result.pitched ? " (pitched)" : ""),
                     label_of(result.image, result.size),
                     result.transport.empty() ? result.timing : result.transport,
                     formatted("{:.2f}", old->median_us), formatted("{:.2f}", result.median_us),
                     formatted("{:+.1f}%", 100 * change / old->median_us),
                     judgement(change / old->median_us, noise / old->median_us)});
  }
  found.table = format_table(table, "<<<>>><");
  return found;
}

}  // namespace lumascope
