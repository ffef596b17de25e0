#include "core/table.hpp"
#include "verify/diagnosis.hpp"
#include "verify/sweep.hpp"

namespace lumascope {
namespace {

constexpr std::size_t kMostRows = 12;

template <class Test>
const SweepCase* first_where(const std::vector<SweepCase>& cases, Test test) {
  const auto found = std::ranges::find_if(cases, test);
  return found == cases.end() ? nullptr : &*found;
}

std::string remarks_on(const SweepCase& failure) {
  std::vector<std::string> remarks;
  if (failure.audit.guards.input_modified) remarks.emplace_back("input modified");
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

std::vector<std::string> diagnose_cases(const std::vector<SweepCase>& cases, const Formats& formats,
                                        std::vector<std::string> value_findings) {
  std::vector<std::string> findings = std::move(value_findings);
  const auto ran_and = [&](auto test) {
    return first_where(cases, [&](const SweepCase& c) { return c.fault.empty() && test(c); });
  };

  // Each kind of failure is explained by the smallest case that has it.
  const auto is_wrong = [](const SweepCase& c) { return c.audit.verdict.wrong > 0; };
  if (const auto* c = ran_and(
          [&](const auto& any) { return is_wrong(any) && any.pattern != Pattern::special; })) {
    findings = diagnose({{.wrong = c->audit.verdict.wrong}}, c->size, formats, findings);
  } else if (findings.empty() && ran_and(is_wrong) != nullptr) {
    findings.emplace_back("Only special values (NaN, Inf, huge or tiny) come out wrong.");
  }
  // A size at which something is written tells more than one at which nothing is. Special values
  // would mislead here: a NaN can displace the fill in a kernel that reads its output.
  const auto* unwritten = ran_and([](const auto& c) {
    return c.pattern != Pattern::special && c.audit.verdict.unwritten > 0 &&
           c.audit.verdict.unwritten < c.size.pixels();
  });
  if (unwritten == nullptr)
    unwritten = ran_and([](const auto& c) { return c.audit.verdict.unwritten > 0; });
  if (unwritten != nullptr) {
    findings.push_back(diagnose_unwritten(unwritten->audit.verdict, unwritten->size));
  }
  if (const auto* c =
          first_where(cases, [](const auto& any) { return any.audit.guards.overrun > 0; })) {
    findings =
        diagnose({.guards = {.overrun = c->audit.guards.overrun}}, c->size, formats, findings);
  }
  if (const auto* c =
          first_where(cases, [](const auto& any) { return any.audit.guards.input_modified; })) {
    findings = diagnose({.guards = {.input_modified = true}}, c->size, formats, findings);
  }
  if (const auto* c = first_where(cases, &SweepCase::unrepeatable)) {
    findings.push_back(
        formatted("Its results differ between two runs on one input, first at {}: "
                  "look for a race or uninitialised memory.",
                  to_string(c->size)));
  }
  if (const auto* c = first_where(cases, [](const auto& any) { return !any.fault.empty(); })) {
    findings.push_back(formatted("At {}, {}.", to_string(c->size), c->fault));
  }
  return findings;
}

std::string to_string(const SweepReport& report) {
  if (!report.build_error.empty())
    return formatted("{}: FAIL, it could not be built or loaded\n", report.kernel);
  const auto failures = std::ranges::count(report.cases, false, &SweepCase::passed);
  std::string text = failures == 0 ? formatted("{}: PASS in all {}\n", report.kernel,
                                               counted(std::ssize(report.cases), "case"))
                                   : formatted("{}: FAIL in {} of {}\n\n{}", report.kernel,
                                               failures, counted(std::ssize(report.cases), "case"),
                                               failure_table(report.cases));
  for (const auto* sentences : {&report.diagnosis, &report.notes}) {
    if (!sentences->empty()) text += "\n" + join(*sentences, "\n") + "\n";
  }
  return text;
}

}  // namespace lumascope
