#include "report/junit.hpp"

#include "core/version.hpp"
#include "explain/failing_cases.hpp"
#include "report/junit_xml.hpp"

namespace lumascope {
namespace {

using junit::Outcome;
using junit::Suite;
using junit::Test;

Outcome junit_outcome(Check verdict) {
  if (verdict == Check::not_run) return Outcome::error;
  return verdict == Check::passed ? Outcome::passed : Outcome::failure;
}

std::string first_line_of(const std::string& text) {
  return text.substr(0, text.find('\n'));
}

Suite suite_on(std::string name, const DeviceInfo& device) {
  return {std::move(name),
          {{"version", std::string(kVersion)},
           {"device", device.name},
           {"backend", std::string(name_of(kBackendKinds, device.backend))}}};
}

/// The same kernel's test has one name in every run, so that a service can follow it.
std::string test_name_of(const SweepCase& one) {
  Sentences parts = {label_of(one.image, one.size)};
  if (!one.varied.empty()) parts.push_back("with " + join(one.varied, " "));
  if (one.pitched) parts.emplace_back("with padded rows");
  if (one.has_own_grid) parts.emplace_back("under its own grid");
  if (one.is_in_part) parts.emplace_back("addresses only");
  return join(parts, ", ");
}

std::string why_it_failed(const SweepCase& failure, const Job& job) {
  if (!failure.fault.empty()) return failure.fault;
  if (!failure.audit.passed()) return to_string(failure.audit, job);
  if (failure.keeps_old_result()) return "FAIL, keeps an old result";
  return failure.keeps_addresses() ? "FAIL, keeps old addresses" : "FAIL, differs between runs";
}

void add_left_out(Suite& suite, const std::vector<SkippedSize>& sizes) {
  for (const SkippedSize& one : sizes) {
    suite.tests.push_back({label_of(one.image, one.size) + ", left out",
                           one.is_needed ? Outcome::error : Outcome::skipped, one.reason});
  }
}

Test unjudged_values() {
  return {"values", Outcome::skipped, "UNJUDGED: with no reference, only accesses were checked"};
}

Suite suite_of(const DeviceInfo& device, const SweepReport& report, const SourceFiles& files) {
  Suite suite = suite_on(report.label(), device);
  suite.properties.emplace_back("emulated", report.profile.is_emulated ? "true" : "false");
  const std::string error = report.error ? report.error->what() + std::string("\n") : "";
  suite.tests.push_back(
      {"verdict", junit_outcome(report.verdict()), summary_of(report),
       files.for_editors(error + to_string(report)) + describe_wrong_pixel(report)});
  if (report.verdict() != Check::passed)
    suite.tests.back().place = files.place_of(error + join(report.diagnosis, "\n"));
  if (report.job.is_unjudged()) suite.tests.push_back(unjudged_values());

  for (const SweepCase& one : report.cases) {
    const std::string name = test_name_of(one);
    const auto known = std::ranges::find(suite.tests, name, &Test::name);
    Test& test = known == suite.tests.end() ? suite.tests.emplace_back(name) : *known;
    if (one.passed()) continue;
    const std::string why = why_it_failed(one, report.job);
    if (test.outcome == Outcome::passed) test = {name, Outcome::failure, first_line_of(why)};
    if (one.frame) test.details += formatted("frame {} of ", *one.frame);
    test.details +=
        formatted("{}: {}\n", one.image.empty() ? name_of(kPatterns, one.pattern) : one.image, why);
  }
  add_left_out(suite, report.not_run);
  return suite;
}

Test test_of(const BenchReport& report, const BenchRow& row, const SourceFiles& files) {
  const RaceConditions& race = report.races[row.race];
  Test test{.name = formatted("{} {}", label_of(race.image, race.size),
                              row.frame ? row.frame->transport : name_of(kTimings, race.timing)),
            .group = row.label()};
  if (row.passed()) {
    if (row.time) test.details = formatted("median {:.2f} µs", row.time->median);
    return test;
  }
  const std::string why = row.complaint();
  return {test.name,           junit_outcome(row.verdict()),
          first_line_of(why),  files.for_editors(why),
          files.place_of(why), test.group};
}

Test test_of(const PastResult& result, Outcome outcome, const std::string& text) {
  const Sentences cells = naming_cells(result);
  return {.name = formatted("{} {}, against the baseline", cells[1], cells[2]),
          .outcome = outcome,
          .message = text,
          .details = text,
          .group = cells[0]};
}

Suite suite_of(const DeviceInfo& device, const Regressions& found) {
  Suite suite = suite_on("compare", device);
  for (const TimeChange& change : found.changes) {
    const Outcome outcome = change.standing() == Standing::slower ? Outcome::failure
                            : change.is_too_noisy                 ? Outcome::skipped
                                                                  : Outcome::passed;
    suite.tests.push_back(test_of(
        change.before, outcome,
        formatted(
            "{}{}: {:.2f} µs before and {:.2f} µs now, {:+.1f}%", found.judgement(change),
            change.is_too_noisy && found.was_measured_longer ? ", even after measuring longer" : "",
            change.before.median_us, change.now_us, 100 * change.share())));
  }
  for (const PastResult& result : found.not_run)
    suite.tests.push_back(test_of(result, Outcome::skipped, "not run this time, or wrong now"));
  if (found.changes.empty())
    suite.tests.push_back({"baseline", Outcome::error, "it has nothing in common with this run"});
  return suite;
}

}  // namespace

std::string to_junit(const DeviceInfo& device, std::span<const SweepReport> reports,
                     std::span<const SourceFiles> files) {
  std::vector<Suite> suites;
  suites.reserve(reports.size());
  for (std::size_t i = 0; i < reports.size(); ++i)
    suites.push_back(suite_of(device, reports[i], files[i]));
  return to_xml(suites);
}

std::string to_junit(const BenchReport& report, const std::optional<Regressions>& comparison) {
  const SourceFiles files(report);
  std::vector suites = {suite_on("bench", report.device)};
  for (const BenchRow& row : report.rows) suites[0].tests.push_back(test_of(report, row, files));
  for (const ClipReport& clip : report.clips) {
    suites[0].tests.push_back({.name = clip.file + ", every frame",
                               .outcome = junit_outcome(clip.verdict()),
                               .message = outcome_of(clip),
                               .group = clip.kernel});
  }
  if (report.job.is_unjudged()) suites[0].tests.push_back(unjudged_values());
  add_left_out(suites[0], report.left_out);
  if (comparison) suites.push_back(suite_of(report.device, *comparison));
  return to_xml(suites);
}

std::string to_junit(const Error& error) {
  const Test test{"verdict", junit_outcome(verdict_after(error)), first_line_of(error.what()),
                  error.what()};
  return junit::to_xml({{.name = "lumascope", .tests = {test}}});
}

}  // namespace lumascope
