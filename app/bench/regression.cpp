#include "bench/regression.hpp"

#include <filesystem>
#include <map>
#include <ranges>
#include <set>

#include "bench/report.hpp"
#include "core/table.hpp"

namespace lumascope {
namespace {

const char* judgement(const TimeChange& change, const std::optional<double>& threshold_percent) {
  if (change.standing() == Standing::slower) return "REGRESSION";
  if (change.standing() == Standing::faster) return "faster";
  if (100 * std::abs(change.share()) <= threshold_percent.value_or(-1))
    return "within the threshold";
  return std::abs(change.share()) < 0.1 ? "within noise" : "too noisy to tell";
}

Sentences naming_cells(const PastResult& result) {
  return {result.kernel + (result.pitched ? " (pitched)" : ""), label_of(result.image, result.size),
          result.transport.empty() ? result.timing : result.transport};
}

/// What two results must share to be compared. `photos/a.png` and `./photos/a.png` are one image.
auto identity_of(const PastResult& r) {
  return std::tuple(r.kernel, std::filesystem::path(r.image).lexically_normal(), r.pixels,
                    r.size.width, r.size.height, r.timing, r.transport, r.pitched);
}
using Identity = decltype(identity_of({}));

}  // namespace

Standing TimeChange::standing() const {
  if (std::abs(now_us - before.median_us) <= allowed_us) return Standing::indistinguishable;
  return now_us > before.median_us ? Standing::slower : Standing::faster;
}

Regressions find_regressions(const Baseline& before, const Baseline& now, double resolution_us,
                             std::optional<double> threshold_percent) {
  std::map<Identity, const PastResult*> earlier;
  for (const PastResult& old : before.results) earlier.emplace(identity_of(old), &old);
  std::set<Identity> present;
  Regressions found{.threshold_percent = threshold_percent};
  for (const PastResult& result : now.results) {
    const Identity identity = identity_of(result);
    present.insert(identity);
    if (!earlier.contains(identity)) continue;
    const PastResult* old = earlier.at(identity);
    const double noise = old->spread_us + result.spread_us + resolution_us;
    found.changes.push_back({*old, result.median_us,
                             threshold_percent
                                 ? std::max(noise, *threshold_percent / 100 * old->median_us)
                                 : noise + kRunToRunShare * old->median_us});
  }
  std::ranges::copy_if(before.results, std::back_inserter(found.not_run),
                       [&](const PastResult& old) { return !present.contains(identity_of(old)); });
  return found;
}

std::string to_string(const Regressions& found) {
  std::vector<Sentences> table = {{"kernel", "size", "timing", "before µs", "now µs", "change"}};
  for (const TimeChange& change : found.changes) {
    Sentences& row = table.emplace_back(naming_cells(change.before));
    row.insert(
        row.end(),
        {formatted("{:.2f}", change.before.median_us), formatted("{:.2f}", change.now_us),
         formatted("{:+.1f}%", 100 * change.share()), judgement(change, found.threshold_percent)});
  }
  std::string text =
      formatted("{} in {}\n{}", counted(found.count(), "regression"),
                counted(std::ssize(found.changes), "result"), format_table(table, "<<<>>><"));
  if (found.not_run.empty()) return text;
  constexpr std::size_t kNamed = 6;
  Sentences names;
  for (const PastResult& result : found.not_run | std::views::take(kNamed))
    names.push_back(join(naming_cells(result), " "));
  if (found.not_run.size() > kNamed) names.emplace_back("and more");
  return text + formatted("Not run this time, or wrong now: {} of the baseline ({}).\n",
                          counted(std::ssize(found.not_run), "result"), join(names, "; "));
}

}  // namespace lumascope
