#include "bench/regression.hpp"

#include <filesystem>
#include <ranges>
#include <set>

#include "bench/report.hpp"
#include "core/table.hpp"

namespace lumascope {
namespace {

/// What two results must share to be compared. `photos/a.png` and `./photos/a.png` are one image.
auto conditions_of(const PastResult& r) {
  return std::tuple(std::filesystem::path(r.image).lexically_normal(), r.pixels, r.size.width,
                    r.size.height, r.timing, r.transport, r.pitched, r.out_size, r.batch);
}

/// How surely two results are of one kernel: 0 if they cannot be compared, and otherwise more for
/// each folder that their paths share at the end.
std::ptrdiff_t likeness(const PastResult& one, const PastResult& other) {
  if (conditions_of(one) != conditions_of(other)) return 0;
  const auto parts = [](const PastResult& result) {
    const auto path =
        std::filesystem::path(result.file.empty() ? result.kernel : result.file).lexically_normal();
    const Sentences forwards(path.begin(), path.end());
    return Sentences(forwards.rbegin(), forwards.rend());
  };
  const Sentences first = parts(one);
  const Sentences second = parts(other);
  return first == second ? PTRDIFF_MAX : std::ranges::mismatch(first, second).in1 - first.begin();
}

std::ptrdiff_t best_likeness(const PastResult& one, const Baseline& others) {
  std::ptrdiff_t best = 0;
  for (const PastResult& other : others.results) best = std::max(best, likeness(one, other));
  return best;
}

}  // namespace

Sentences naming_cells(const PastResult& result) {
  return {result.kernel + (result.pitched ? " (pitched)" : ""), label_of(result.image, result.size),
          result.transport.empty() ? result.timing : result.transport};
}

const char* Regressions::judgement(const TimeChange& change) const {
  if (change.standing() == Standing::slower) return "REGRESSION";
  if (change.standing() == Standing::faster) return "faster";
  if (change.is_too_noisy) return "too noisy to tell";
  return 100 * std::abs(change.share()) <= threshold_percent.value_or(-1) ? "within the threshold"
                                                                          : "within noise";
}

Standing TimeChange::standing() const {
  if (std::abs(now_us - before.median_us) <= allowed_us) return Standing::indistinguishable;
  return now_us > before.median_us ? Standing::slower : Standing::faster;
}

Regressions find_regressions(const Baseline& before, const Baseline& now, double resolution_us,
                             std::optional<double> threshold_percent) {
  std::set<const PastResult*> compared;
  Regressions found{.threshold_percent = threshold_percent};
  for (const PastResult& result : now.results) {
    const std::ptrdiff_t best = best_likeness(result, before);
    const auto old = std::ranges::find_if(before.results, [&](const PastResult& one) {
      return best > 0 && likeness(result, one) == best && best_likeness(one, now) == best;
    });
    if (old == before.results.end()) continue;
    compared.insert(&*old);
    found.has_other_arguments |= old->arguments != result.arguments;
    const double noise = old->spread_us + result.spread_us + resolution_us;
    PastResult named = *old;
    named.kernel = result.kernel;
    TimeChange& change = found.changes.emplace_back(
        named, result.median_us,
        threshold_percent ? std::max(noise, *threshold_percent / 100 * old->median_us)
                          : noise + kRunToRunShare * old->median_us);
    const double telling =
        threshold_percent ? std::max(*threshold_percent / 100, kRunToRunShare) : kTellingShare;
    const double may_be_us =
        std::abs(result.median_us - old->median_us) + old->doubt_us + result.doubt_us;
    // No amount of measuring shows what is finer than the timer.
    change.is_too_noisy = change.standing() == Standing::indistinguishable &&
                          may_be_us > std::max(telling * old->median_us, resolution_us);
  }
  std::ranges::copy_if(before.results, std::back_inserter(found.not_run),
                       [&](const PastResult& old) { return !compared.contains(&old); });
  return found;
}

std::string to_string(const Regressions& found) {
  std::vector<Sentences> table = {{"kernel", "size", "timing", "before µs", "now µs", "change"}};
  for (const TimeChange& change : found.changes) {
    Sentences& row = table.emplace_back(naming_cells(change.before));
    row.insert(row.end(),
               {formatted("{:.2f}", change.before.median_us), formatted("{:.2f}", change.now_us),
                formatted("{:+.1f}%", 100 * change.share()), found.judgement(change)});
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

std::string describe_noise(const Regressions& found) {
  if (found.too_noisy() == 0) return "";
  const bool is_baselines = std::ranges::any_of(found.changes, [](const TimeChange& change) {
    return change.is_too_noisy && 2 * change.before.spread_us > change.allowed_us;
  });
  return formatted("{} of {} {} too noisy to tell{}: measure {} again on a quieter machine.\n",
                   found.too_noisy(), counted(std::ssize(found.changes), "result"),
                   found.too_noisy() == 1 ? "is" : "are",
                   found.was_measured_longer ? ", even after measuring longer" : "",
                   is_baselines ? "the baseline" : "this run");
}

}  // namespace lumascope
