#include "core/table.hpp"
#include "verify/sweep.hpp"

namespace lumascope {
namespace {

constexpr std::size_t kMostRows = 12;

std::string remarks_on(const SweepCase& failure) {
  Sentences remarks = failure.audit.guards.remarks();
  if (failure.pitched) remarks.emplace_back("with padded rows");
  if (failure.keeps_old_result) remarks.emplace_back("keeps an old result");
  if (failure.keeps_addresses) remarks.emplace_back("keeps old addresses");
  if (failure.unrepeatable) remarks.emplace_back("differs between runs");
  if (!failure.fault.empty()) remarks.push_back(failure.fault.substr(0, failure.fault.find('\n')));
  return join(remarks, ", ");
}

/// One row for each failing size: the patterns mostly fail alike.
std::string failure_table(const std::vector<SweepCase>& cases) {
  std::vector<std::vector<std::string>> table = {
      {"size", "values", "wrong", "unwritten", "out of bounds"}};
  Size last;
  std::string last_fault;
  for (const SweepCase& failure : cases) {
    if (failure.passed()) continue;
    if (failure.image.empty() && std::exchange(last, failure.size) == failure.size) continue;
    const bool is_repeat =
        !failure.fault.empty() && std::exchange(last_fault, failure.fault) == failure.fault;
    // What a kernel had written by the time it crashed means nothing.
    const auto count = [&](std::int64_t pixels) {
      return failure.fault.empty() ? grouped(pixels) : "-";
    };
    table.push_back(
        {to_string(failure.size),
         failure.image.empty() ? std::string(name_of(kPatterns, failure.pattern)) : failure.image,
         count(failure.audit.verdict.wrong), count(failure.audit.verdict.unwritten),
         grouped(failure.audit.guards.overrun),
         is_repeat ? "the same fault" : remarks_on(failure)});
  }
  if (table.size() <= kMostRows + 1) return format_table(table, "<<>>><");
  const std::int64_t more = std::ssize(table) - kMostRows - 1;
  table.erase(table.begin() + kMostRows / 2 + 1, table.end() - kMostRows / 2);
  return format_table(table, "<<>>><") +
         formatted("  and {} between; --json has them all\n", counted(more, "size"));
}

/// If so, the diagnosis says all that the table would.
bool has_one_fault_throughout(const SweepReport& report) {
  const std::string& fault = report.smallest_failure()->fault;
  const auto tells_it = [&](const std::string& sentence) {
    return sentence.find(fault) != std::string::npos;
  };
  return !fault.empty() && std::ranges::any_of(report.diagnosis, tells_it) &&
         std::ranges::count(report.cases, fault, &SweepCase::fault) == std::ssize(report.cases);
}

}  // namespace

std::string summary_of(const SweepReport& report) {
  if (!report.build_error.empty()) return "FAIL, it could not be built or loaded";
  if (report.was_left_out()) return "not checked";
  const std::string cases = counted(std::ssize(report.cases), "case");
  if (report.was_interrupted && report.passed())
    return formatted("no verdict, stopped after {} without a failure", cases);
  return report.passed() ? "PASS in all " + cases
                         : formatted("FAIL in {} of {}", report.failures(), cases);
}

std::string to_string(const SweepReport& report) {
  std::string text = formatted("{}: {}\n", report.label(), summary_of(report));
  if (report.failures() > 0 && !has_one_fault_throughout(report))
    text += "\n" + failure_table(report.cases);
  for (const Sentences& sentences :
       {report.diagnosis, report.profile.description(report.kernel), report.notes}) {
    if (!sentences.empty()) text += "\n" + join(sentences, "\n") + "\n";
  }
  return text;
}

}  // namespace lumascope
