#include "verify/audit.hpp"

#include "verify/diagnosis.hpp"

namespace lumascope {

std::vector<std::string> diagnose(const Audit& audit, Size size, const Formats& formats,
                                  std::vector<std::string> findings) {
  if (audit.verdict.wrong > 0 && findings.empty()) {
    findings.push_back(formatted(
        "No explanation fits the wrong pixels at {}: look at the indexing and at special values.",
        to_string(size)));
  }
  if (audit.verdict.unwritten > 0) findings.push_back(diagnose_unwritten(audit.verdict, size));
  if (audit.guards.overrun > 0) {
    findings.push_back(formatted("It overruns its buffers: {} written out of bounds at {}.",
                                 counted(audit.guards.overrun, sample_noun(formats.output.type)),
                                 to_string(size)));
  }
  if (audit.guards.input_modified) {
    findings.push_back(formatted("It modifies its input at {}.", to_string(size)));
  }
  return findings;
}

std::string to_string(const Audit& audit, const Formats& formats) {
  std::string text = audit.passed() || !audit.verdict.passed()
                         ? to_string(audit.verdict, formats.output.type)
                         : "FAIL";
  if (audit.guards.overrun > 0) {
    text += formatted(", {} written out of bounds",
                      counted(audit.guards.overrun, sample_noun(formats.output.type)));
  }
  return audit.guards.input_modified ? text + ", input modified" : text;
}

}  // namespace lumascope
