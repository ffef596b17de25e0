#include "bench/summary.hpp"

#include <cmath>
#include <map>

#include "core/table.hpp"

namespace lumascope {
namespace {

/// One kernel's rows, by the number of their race.
struct KernelResults {
  std::string label;
  bool is_yardstick = false;
  std::map<std::size_t, const BenchRow*> rows;

  bool is_right() const {
    return std::ranges::all_of(
        rows, [](const auto& one) { return one.second->passed() && one.second->time; });
  }
};

bool is_clearly_first(const BenchRow& row) {
  return row.rank == 1 && row.against_rival.standing == Standing::faster;
}

std::int64_t clear_wins(const KernelResults& kernel) {
  return std::ranges::count_if(kernel.rows | std::views::values,
                               [](const BenchRow* row) { return is_clearly_first(*row); });
}

std::vector<KernelResults> by_kernel(const BenchReport& report) {
  std::vector<KernelResults> kernels;
  for (const auto* rows : {&report.rows, &report.yardstick_rows}) {
    for (const BenchRow& row : *rows) {
      auto known = std::ranges::find(kernels, row.label(), &KernelResults::label);
      if (known == kernels.end())
        known = kernels.insert(known, {row.label(), rows == &report.yardstick_rows});
      known->rows[row.race] = &row;
    }
  }
  return kernels;
}

/// The time that a race is ranked by.
double figure_of(const BenchReport& report, const BenchRow& row) {
  const Summary time = row.time.value_or(Summary{});
  return report.races[row.race].ranks_by_mean() ? time.mean : time.median;
}

/// How much faster one kernel is than another: the geometric mean over the races that both ran.
struct Speedup {
  double factor = 1;
  std::int64_t races = 0;
};

Speedup speedup_of(const BenchReport& report, const KernelResults& one,
                   const KernelResults& other) {
  double logarithms = 0;
  std::int64_t races = 0;
  for (const auto& [race, row] : one.rows) {
    if (!other.rows.contains(race)) continue;
    logarithms += std::log(figure_of(report, *other.rows.at(race)) / figure_of(report, *row));
    ++races;
  }
  return races == 0 ? Speedup{} : Speedup{std::exp(logarithms / static_cast<double>(races)), races};
}

std::string summary_table(const BenchReport& report, const std::vector<KernelResults>& kernels) {
  Sentences heading = {"kernel", "timing"};
  std::vector<Timing> timings;
  for (const RaceConditions& race : report.races) {
    if (std::ranges::count(timings, race.timing) == 0) timings.push_back(race.timing);
    // Every source has a race of the first timing. The space keeps the digits clear of a star.
    if (race.timing == timings.front())
      heading.push_back((race.image.empty()
                             ? to_string(race.size)
                             : std::filesystem::path(race.image).filename().string()) +
                        " ");
  }
  std::vector<Sentences> table = {heading};
  for (const Timing timing : timings) {
    for (const KernelResults& kernel : kernels) {
      Sentences& cells =
          table.emplace_back(Sentences{kernel.label, std::string(name_of(kTimings, timing))});
      cells.resize(heading.size(), "- ");
      std::size_t column = 1;
      for (std::size_t race = 0; race < report.races.size(); ++race) {
        column += report.races[race].timing == timings.front() ? 1 : 0;
        if (report.races[race].timing != timing || !kernel.rows.contains(race)) continue;
        const BenchRow& row = *kernel.rows.at(race);
        cells[column] = !row.passed() ? std::string(verdict_text(row.verdict())) + " "
                                      : microseconds(figure_of(report, row)) +
                                            (is_clearly_first(row) ? "*" : " ");
      }
    }
  }
  return format_table(table, "<<" + std::string(heading.size() - 2, '>'));
}

std::string say_who_wins(const BenchReport& report, const std::vector<KernelResults>& right) {
  const KernelResults& best = right[0];
  const auto [factor, races] = speedup_of(report, best, right[1]);
  if (races == 0) return formatted("{} and {} ran no race together.", best.label, right[1].label);
  const std::string lead = formatted("over {} it is {:.3f}× as fast as {}", counted(races, "race"),
                                     factor, right[1].label);
  std::string text =
      clear_wins(best) > 0
          ? formatted("{} wins: {}, and it is clearly first in {}.", best.label, lead,
                      clear_wins(best))
          : formatted("There is no clear winner. {} leads: {}, but it is clearly first in none.",
                      best.label, lead);
  for (const KernelResults& other : right | std::views::drop(1)) {
    if (clear_wins(other) > 0)
      text += formatted(" {} is clearly first in {}.", other.label, clear_wins(other));
  }
  return text;
}

Sentences conclusions(const BenchReport& report, const std::vector<KernelResults>& kernels) {
  std::vector<KernelResults> right;
  Sentences wrong;
  for (const KernelResults& kernel : kernels) {
    if (!kernel.is_right()) wrong.push_back(kernel.label);
    const bool fails_otherwise = kernel.rows.begin()->second->fails_among(report.rows);
    if (kernel.is_right() && !fails_otherwise && !kernel.is_yardstick) right.push_back(kernel);
  }
  // Against one kernel that has run the most races, so that the order is consistent.
  if (right.size() > 1) {
    const KernelResults base = *std::ranges::max_element(
        right, {}, [](const KernelResults& one) { return one.rows.size(); });
    std::ranges::stable_sort(right, std::greater(), [&](const KernelResults& one) {
      return speedup_of(report, one, base).factor;
    });
  }
  Sentences lines;
  if (right.size() > 1) lines.push_back(say_who_wins(report, right));
  const auto yardstick = std::ranges::find_if(kernels, &KernelResults::is_yardstick);
  if (!right.empty() && yardstick != kernels.end() && yardstick->is_right()) {
    const auto [factor, races] = speedup_of(report, right[0], *yardstick);
    if (races > 0) {
      lines.push_back(formatted("Over {}, {} is {:.3f}× as fast as the built-in {}.",
                                counted(races, "race"), right[0].label, factor, yardstick->label));
    }
  } else if (right.size() == 1 && !wrong.empty()) {
    lines.push_back(formatted("{} wins, as the only kernel that passes.", right[0].label));
  }
  if (!wrong.empty())
    lines.push_back(formatted("A kernel that does not pass cannot win: {}.", join(wrong, ", ")));
  return lines;
}

}  // namespace

std::string microseconds(double value) {
  if (value >= 1e4) return grouped(std::llround(value));
  return formatted("{:.{}f}", value, value < 100 ? 2 : 1);
}

std::string summarise_races(const BenchReport& report) {
  if (report.rows.size() + report.yardstick_rows.size() < 2) return "";
  const std::vector<KernelResults> kernels = by_kernel(report);
  std::string text =
      formatted("\nSummary, in µs{}\n{}",
                std::ranges::any_of(report.rows, is_clearly_first) ? "; * is clearly first" : "",
                summary_table(report, kernels));
  for (const std::string& line : conclusions(report, kernels)) text += line + '\n';
  return text;
}

}  // namespace lumascope
