#include "core/table.hpp"
#include "verify/sweep.hpp"

namespace lumascope {
namespace {

constexpr std::size_t kMostRows = 12;

std::string remarks_on(const SweepCase& failure) {
  Sentences remarks = failure.audit.guards.remarks();
  if (failure.keeps_old_result) remarks.emplace_back("keeps an old result");
  if (failure.unrepeatable) remarks.emplace_back("differs between runs");
  if (!failure.fault.empty()) remarks.push_back(failure.fault.substr(0, failure.fault.find('\n')));
  return join(remarks, ", ");
}

/// One row for each failing size: the patterns mostly fail alike.
std::string failure_table(const std::vector<SweepCase>& cases) {
  std::vector<std::vector<std::string>> table = {
      {"size", "values", "wrong", "unwritten", "out of bounds"}};
  Size last;
  for (const SweepCase& failure : cases) {
    if (failure.passed() || std::exchange(last, failure.size) == failure.size) continue;
    // What a kernel had written by the time it crashed means nothing.
    const auto count = [&](std::int64_t pixels) {
      return failure.fault.empty() ? grouped(pixels) : "-";
    };
    table.push_back({to_string(failure.size), std::string(name_of(kPatterns, failure.pattern)),
                     count(failure.audit.verdict.wrong), count(failure.audit.verdict.unwritten),
                     grouped(failure.audit.guards.overrun), remarks_on(failure)});
  }
  if (table.size() <= kMostRows + 1) return format_table(table, "<<>>><");
  const std::int64_t more = std::ssize(table) - kMostRows - 1;
  table.erase(table.begin() + kMostRows / 2 + 1, table.end() - kMostRows / 2);
  return format_table(table, "<<>>><") +
         formatted("  and {} between; --json has them all\n", counted(more, "size"));
}

}  // namespace

std::string summary_of(const SweepReport& report) {
  if (!report.build_error.empty()) return "FAIL, it could not be built or loaded";
  const std::string cases = counted(std::ssize(report.cases), "case");
  return report.passed() ? "PASS in all " + cases
                         : formatted("FAIL in {} of {}", report.failures(), cases);
}

std::string to_string(const SweepReport& report) {
  std::string text = formatted("{}: {}\n", report.kernel, summary_of(report));
  if (report.failures() > 0) text += "\n" + failure_table(report.cases);
  for (const auto* sentences : {&report.diagnosis, &report.notes}) {
    if (!sentences->empty()) text += "\n" + join(*sentences, "\n") + "\n";
  }
  return text;
}

}  // namespace lumascope
