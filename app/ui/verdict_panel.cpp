#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace lumascope::ui {
namespace {

struct Headline {
  const char* word;
  ImU32 tint;
  std::string remark;
};

Headline headline_of(const Session& session) {
  const LiveKernel::Status* status = session.runner.kernel_status();
  const bool is_broken = status != nullptr && !status->build_error.empty();
  if (session.runner.audit()) {
    std::string remark = counted(session.runner.source().size.pixels(), "pixel");
    const FrameTally& tally = session.runner.tally();
    if (tally.failed > 0 && tally.failed < tally.frames)
      remark = formatted("in {} of {} frames", grouped(tally.failed), grouped(tally.frames));
    if (status != nullptr && status->building) remark = "rebuilding…";
    if (is_broken && !status->building) remark = "stale: last good build";
    if (tally.failed > 0) return {"FAIL", kBad, remark};
    return {"PASS", is_broken ? kCaution : kGood, remark};
  }
  if (session.runner.pictures() == nullptr) return {"NO IMAGE", kMuted};
  if (status == nullptr) return {"WAITING", kMuted};
  if (status->building) return {"BUILDING", kMuted};
  if (!status->fault.empty()) return {"FAULT", kBad, "save to try again"};
  return status->has_build ? Headline{"RUNNING", kMuted} : Headline{"NO BUILD", kBad};
}

void count(std::string_view name, std::int64_t value) {
  fact(name, grouped(value), value > 0 ? kBad : kText);
}

void draw_largest_error(const Verdict& verdict) {
  const auto figure = [](float value, int decimals) {
    return value < 1e5 ? formatted("{:.{}f}", value, decimals) : formatted("{:.1e}", value);
  };
  const bool is_finite = std::isfinite(verdict.max_absolute);
  fact("Largest error",
       is_finite ? formatted("{:.1e} · {} ULP", verdict.max_absolute, figure(verdict.max_ulps, 1))
                 : "NaN or Inf out of place");
  fact("Of the tolerance", is_finite ? figure(100 * verdict.max_share, 2) + "%" : "beyond any");
}

}  // namespace

void draw_verdict_panel(const Session& session) {
  const Headline headline = headline_of(session);
  big_text(headline.word, 46, headline.tint);
  remark_beside(headline.remark, 46, headline.tint == kCaution ? kCaution : kMuted);

  const std::optional<Audit> audit = session.runner.audit();
  if (!audit) {
    for (const char* name : {"Wrong", "Unwritten", "Largest error", "Of the tolerance"})
      fact(name, "–", kMuted);
    return;
  }
  const Verdict& verdict = audit->verdict;
  count("Wrong", verdict.wrong);
  count("Unwritten", verdict.unwritten);
  if (audit->damage.overrun > 0) count("Written out of bounds", audit->damage.overrun);
  draw_largest_error(verdict);
  for (const std::string& sentence : session.runner.diagnosis()) wrapped_text(sentence, kCaution);
  if (const LiveKernel::Status* status = session.runner.kernel_status()) {
    for (const std::string& caveat : status->caveats) wrapped_text(caveat, kMuted);
  }
}

}  // namespace lumascope::ui
