#include "engine/audit.hpp"

#include "core/diagnosis.hpp"

namespace lumascope {

Damage watch_run(Backend& backend, const Workspace& workspace, int slot, const Source& source,
                 const std::function<void()>& run) {
  const std::span input(workspace.buffer.data() + workspace.layout.rgb_offset(slot),
                        workspace.layout.rgb_bytes());
  source.write_to(backend, workspace.rgb(slot));
  const std::uint64_t given = backend.fingerprint(input);
  arm(backend, workspace, slot);
  run();
  const Damage damage{count_overrun(backend, workspace, slot), backend.fingerprint(input) != given};
  if (damage.input_modified) source.write_to(backend, workspace.rgb(slot));
  return damage;
}

Audit audit_run(Backend& backend, const Workspace& workspace, int slot, const Source& source,
                const Criteria& criteria, const std::function<void()>& run) {
  const Damage damage = watch_run(backend, workspace, slot, source, run);
  backend.inspect({workspace.rgb(slot), workspace.gray(slot), criteria});
  return {backend.inspection().verdict, damage};
}

std::vector<std::string> diagnose(const Audit& audit, Size size,
                                  std::vector<std::string> findings) {
  if (audit.verdict.wrong > 0 && findings.empty()) {
    findings.push_back(formatted(
        "No explanation fits the wrong pixels at {}: look at the indexing and at special values.",
        to_string(size)));
  }
  if (audit.verdict.unwritten > 0) findings.push_back(diagnose_unwritten(audit.verdict, size));
  if (audit.damage.overrun > 0) {
    findings.push_back(formatted("It overruns its buffers: {} written out of bounds at {}.",
                                 counted(audit.damage.overrun, "float"), to_string(size)));
  }
  if (audit.damage.input_modified) {
    findings.push_back(formatted("It modifies its input at {}.", to_string(size)));
  }
  return findings;
}

std::string to_string(const Audit& audit) {
  std::string text = audit.passed() || !audit.verdict.passed() ? to_string(audit.verdict) : "FAIL";
  if (audit.damage.overrun > 0) {
    text += formatted(", {} written out of bounds", counted(audit.damage.overrun, "float"));
  }
  return audit.damage.input_modified ? text + ", input modified" : text;
}

}  // namespace lumascope
