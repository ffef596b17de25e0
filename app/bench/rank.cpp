#include "bench/report.hpp"

namespace lumascope {
namespace {

double resolution_between(const BenchRow& one, const BenchRow& other, const RankingRule& rule) {
  const bool are_variants = one.kernel == other.kernel && !one.profile.parameters.empty();
  const bool are_apart = (one.has_own_process || other.has_own_process) && !are_variants;
  return rule.timer_step_us + (are_apart ? rule.process_offset_us : 0);
}

}  // namespace

void refuse_impossible_times(std::span<BenchRow> rows, const RaceConditions& race,
                             const DeviceInfo& device, const Job& job) {
  if (race.cache_warm) return;
  // A CPU has no datasheet here, and the passes that measure it may fall well short of its best.
  double most_gbps = device.peak_gbps;
  for (const RaceConditions::Ceiling& ceiling : race.ceilings) {
    const double gbps = gigabytes_per_second(ceiling.bytes, ceiling.median_us);
    if (device.peak_gbps == 0) most_gbps = std::max(most_gbps, 3 * gbps);
  }
  // The cache may hold inputs at the start, and results at the end.
  const auto cached = static_cast<std::int64_t>(2 * device.cache_bytes / race.launches);
  // An operation of the user's own may have no need of all its input.
  const std::int64_t bytes = (!job.makes_gray() ? job.on(race.size).output().size.pixels() *
                                                      job.formats().output.pixel_bytes()
                                                : job.bytes_moved(race.size)) -
                             cached;
  for (BenchRow& row : rows) {
    // A plane whose weight is zero need not be read.
    if (std::ranges::count(row.job.weights().rounded(), 0.0F) > 0) continue;
    if (!row.time || most_gbps == 0 || gigabytes_per_second(bytes, row.time->median) <= most_gbps)
      continue;
    row.fault = formatted(
        "{} took {:.2f} µs at {}, less than the memory needs for its bytes. Not all of its work "
        "can have been timed, so it has no time.",
        row.label(), row.time->median, to_string(race.size));
    row.time.reset();
  }
}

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
  const auto compare = [&](std::size_t own, std::size_t other) {
    return compare_paired(times[own], times[other],
                          resolution_between(rows[own], rows[other], rule));
  };
  std::optional<std::size_t> winner;
  for (std::size_t place = 0; place < order.size(); ++place) {
    const auto [own_figure, own] = order[place];
    BenchRow& row = rows[own];
    row.rank = static_cast<int>(place) + 1;
    if (!row.profile.parameters.empty() && !row.pitched && !row.fails_among(rows)) {
      if (winner && compare(own, *winner).standing != Standing::slower)
        row.place = BenchRow::Place::tie;
      if (!winner) row.place = BenchRow::Place::winner;
      winner = winner.value_or(own);
    }
    if (order.size() == 1) break;
    const auto [rival_figure, best_other] = order[place == 0 ? 1 : 0];
    row.rival = rows[best_other].label();
    row.against_rival = compare(own, best_other);
    row.against_rival.speedup = rival_figure / own_figure;
  }
}

bool is_a_bound(double floor_us, std::span<const BenchRow> rows) {
  return std::ranges::none_of(rows, [&](const BenchRow& row) {
    return row.passed() && row.time && row.time->median < floor_us;
  });
}

}  // namespace lumascope
