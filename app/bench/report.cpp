#include "bench/report.hpp"

#include "bench/code_report.hpp"
#include "bench/summary.hpp"
#include "core/table.hpp"
#include "engine/rate_caveat.hpp"
#include "verify/reference.hpp"

namespace lumascope {
namespace {

using Cells = std::vector<std::string>;

std::string percent(double part, double whole) {
  return part > 0 && whole > 0 ? formatted("{:.1f}%", 100 * part / whole) : "-";
}

Cells kernel_cells(const BenchReport& report, const BenchRow& row) {
  const RaceConditions& race = report.races[row.race];
  Cells cells = {row.rank > 0 ? std::to_string(row.rank) : "-", row.label(),
                 verdict_text(row.verdict(), row.job)};
  if (!row.time) return cells;
  const double gbps = report.gbps_of(row);
  const double best_us =
      !report.job.makes_gray() && row.distance ? row.distance->yardstick_us : race.floor_us;
  cells.insert(
      cells.end(),
      {microseconds(row.time->median), formatted("±{:.2f}%", 100 * row.time->noise()),
       microseconds(row.time->mean), microseconds(row.time->min), rate_text(gbps),
       percent(gbps, report.device.peak_gbps), percent(best_us, row.time->median), row.standing()});
  return cells;
}

/// Of a sweep, from a race's rows in the order of their ranks. Empty without one.
std::string name_winner(const std::vector<BenchRow>& rows) {
  const auto winner = std::ranges::find(rows, BenchRow::Place::winner, &BenchRow::place);
  if (winner == rows.end()) return "";
  Sentences ties;
  for (const BenchRow& row : rows) {
    if (row.place == BenchRow::Place::tie) ties.push_back(row.label());
  }
  return formatted("  The winner is {}{}.\n", winner->label(),
                   ties.empty() ? ", with no tie" : ", tied with " + join(ties, ", "));
}

std::string kernel_table(const BenchReport& report, std::size_t index) {
  const RaceConditions& race = report.races[index];
  std::vector<Cells> table = {{"#", "kernel", "verdict", "median µs", "95% CI", "mean", "min",
                               "GB/s", "of peak", report.job.makes_gray() ? "of floor" : "of copy",
                               "speed against the best other"}};
  std::vector<BenchRow> rows;
  std::ranges::copy_if(report.rows, std::back_inserter(rows),
                       [&](const BenchRow& row) { return row.race == index; });
  std::ranges::stable_sort(rows, {}, &BenchRow::sorting_rank);
  for (const BenchRow& row : rows) table.push_back(kernel_cells(report, row));
  for (const RaceConditions::Ceiling& ceiling : race.ceilings) {
    // The copy is of one image, and would mislead beside the time of a batch.
    if (!report.job.makes_gray() && ceiling.bytes != report.job.bytes_moved(race.size)) continue;
    const double gbps = gigabytes_per_second(ceiling.bytes, ceiling.median_us);
    table.push_back({"", ceiling.name, "", microseconds(ceiling.median_us), "", "", "",
                     rate_text(gbps), percent(gbps, report.device.peak_gbps)});
  }
  if (race.floor_us > 0) table.push_back({"", "floor", "", microseconds(race.floor_us)});
  return formatted(
      "\n{}, {}{}{}{}\n{}", label_of(race.image, race.size), name_of(kTimings, race.timing),
      race.ranks_by_mean() ? ", ranked by the mean" : "", race.cache_warm ? ", cache-warm" : "",
      race.throttled ? ", CLOCKS THROTTLED" : "",
      format_table(table, "><<>>>>>>><") + name_winner(rows));
}

std::string frame_table(const BenchReport& report) {
  std::vector<Cells> table = {{"source", "kernel", "transport", "verdict", "frame µs", "95% CI",
                               "fps", "source", "flush", "kernel", "verify", "draw", "the rest",
                               "kernel on images/dense"}};
  for (const BenchRow& row : report.rows) {
    if (!row.frame || !row.time) continue;
    const RaceConditions& race = report.races[row.race];
    const FrameParts& parts = *row.frame;
    table.push_back(
        {label_of(race.image, race.size), row.kernel, parts.transport,
         verdict_text(row.verdict(), row.job), microseconds(row.time->median),
         formatted("±{:.2f}%", 100 * row.time->noise()), rate_text(1e6 / row.time->median),
         microseconds(parts.source), microseconds(parts.flush), microseconds(parts.kernel),
         microseconds(parts.verify), microseconds(parts.draw), microseconds(parts.handover),
         parts.images_over_dense ? formatted("{:.3f}", *parts.images_over_dense) : ""});
  }
  return "\n" + format_table(table, "<<<<>>>>>>>>>>");
}

std::string clip_table(const std::vector<ClipReport>& clips) {
  if (clips.empty()) return "";
  std::vector<Cells> table = {{"clip", "kernel", "frames a second", "of real time", "verdict"}};
  for (const ClipReport& clip : clips) {
    const std::optional<double> rate = clip.frames_per_second();
    table.push_back({clip.file, clip.kernel, rate ? rate_text(*rate) : "-",
                     rate ? formatted("{:.2f}×", *rate / clip.facts.rate.value()) : "-",
                     outcome_of(clip)});
  }
  return "\nEvery frame, decoded, run and verified\n" + format_table(table, "<<>><");
}

}  // namespace

std::string to_string(const BenchReport& report) {
  const DeviceInfo& device = report.device;
  std::string text = formatted("{} · {}", device.name, name_of(kBackendKinds, device.backend));
  if (device.peak_gbps > 0) {
    text += formatted(" · driver {} · peak {} GB/s", device.driver, rate_text(device.peak_gbps));
  }
  if (report.job.formats() != Formats{}) text += " · " + to_string(report.job.formats());
  if (!report.job.makes_gray())
    text += " · judged by " + (report.job.is_unjudged() ? "nothing" : report.job.reference());
  text += '\n';
  const bool of_frames = !report.rows.empty() && report.rows.front().frame;
  if (of_frames) {
    text += frame_table(report);
  } else {
    for (std::size_t race = 0; race < report.races.size(); ++race)
      text += kernel_table(report, race);
    text += clip_table(report.clips) + describe_code(report);
  }
  std::vector<std::string> remarks = report.remarks();
  const auto shrinks = [&](const RaceConditions& race) {
    return may_overstate_rate(report.job.on(race.size));
  };
  if (!of_frames && std::ranges::any_of(report.races, shrinks)) remarks.emplace_back(kRateCaveat);
  for (const BenchRow& row : report.rows) {
    // The variants of a sweep would each say much the same.
    const bool speaks =
        row.profile.parameters.empty() || (row.place == BenchRow::Place::winner && row.race == 0);
    Sentences lines =
        speaks ? row.profile.remarks(label_with(row.kernel, row.profile.parameters)) : Sentences{};
    if (!row.profile.cache_policy.empty())
      lines.push_back(formatted("{} was timed with the cache policy {}.", row.kernel,
                                row.profile.cache_policy));
    if (const std::string terms = terms_of_verdict(row.job); row.passed() && !terms.empty())
      lines.push_back(
          formatted("{}: {}{}.", row.kernel, verdict_text(Check::passed, row.job), terms));
    for (const std::string& line : lines) {
      if (std::ranges::count(remarks, line) == 0) remarks.push_back(line);
    }
  }
  if (!remarks.empty()) text += "\n" + join(remarks, "\n") + "\n";
  return of_frames ? text : text + summarise_races(report);
}

std::string BenchRow::standing() const {
  if (rival.empty()) return "";
  return formatted("{:.3f}× {}: {}", against_rival.speedup, rival,
                   name_of(kStandings, against_rival.standing));
}

std::vector<std::string> BenchReport::remarks() const {
  std::vector<std::string> lines;
  for (const BenchRow& row : rows) {
    if (row.passed()) continue;
    const std::string line = row.audit.passed() || !row.fault.empty()
                                 ? row.complaint()
                                 : formatted("{} at {}: {}.", row.label(),
                                             to_string(races[row.race].size), row.complaint());
    if (std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
  for (const Sentences& more : {describe(left_out), notes})
    lines.insert(lines.end(), more.begin(), more.end());
  if (verdict() == Check::not_run && std::ranges::all_of(rows, &BenchRow::passed))
    lines.emplace_back("There is no verdict, since not all that was asked for could run.");
  return lines;
}

}  // namespace lumascope
