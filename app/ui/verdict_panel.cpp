#include "core/units.hpp"
#include "ui/commands.hpp"
#include "ui/debugger_panels.hpp"
#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace lumascope::ui {
namespace {

/// The word that reads from across a desk.
struct Headline {
  const char* word;
  ImU32 tint;
  std::string remark;
};

Headline headline_of(const Session& session) {
  const KernelStatus& status = session.frame().status;
  const bool is_stale = status.build_error.has_value();
  if (session.frame().doubt()) return {"NO VERDICT", kCaution};
  if (session.frame().examination) {
    const Job& job = session.frame().job;
    std::string remark =
        counted(job.output().size.pixels(), job.makes_picture() ? "pixel" : "value");
    const VerdictHistory& history = session.history;
    if (history.failed() > 0 && history.failed() < history.runs())
      remark = formatted("in {} of {} frames", grouped(history.failed()), grouped(history.runs()));
    if (history.failed() == 0 && status.fails_elsewhere()) remark = "at other sizes or values";
    if (history.failed() == 0 && history.failed_other_parts()) remark = "in a part not on show";
    if (!session.has_wrong_run() && !status.is_swept()) remark = "at this size";
    if (history.failed() == 0 && session.comparison.has_failed(session.workbench.kernel()))
      remark = "in the comparison";
    if (const ClipPlayer* clip = session.workbench.clip()) {
      if (clip->tally().failed() > 0) remark = "on " + counted(clip->tally().failed(), "frame");
      if (!session.has_wrong_run()) remark = formatted("on {} frames", clip->checked_text());
    }
    if (is_stale) remark = "stale: last good build";
    if (status.building) remark = "rebuilding…";
    if (session.has_wrong_run()) return {"FAIL", kBad, remark};
    // The word leaves no room for a remark.
    if (job.is_unjudged()) return {"UNJUDGED", is_stale ? kCaution : kAccent};
    return {"PASS", is_stale ? kCaution : kGood, remark};
  }
  if (!session.workbench.has_source()) return {"NO IMAGE", kMuted};
  if (status.building) return {"BUILDING", kMuted};
  const std::optional<Error>& error = status.error();
  if (status.lacks_reference || (error && error->exit_code() == ExitCode::no_verdict))
    return {"NO VERDICT", kCaution};
  if (status.fault && status.fault->exit_code() == ExitCode::bad_input)
    return {"NO VERDICT", kCaution};
  if (status.fault) return {"FAULT", kBad, "save to try again"};
  if (session.has_wrong_run()) return {"FAIL", kBad, "running…"};
  if (error && error->code() == ErrorCode::missing_argument) return {"NO VERDICT", kCaution};
  return status.has_build ? Headline{"RUNNING", kMuted} : Headline{"NO BUILD", kBad};
}

void count(std::string_view name, std::int64_t value) {
  fact(name, grouped(value), value > 0 ? kBad : kText);
}

void draw_largest_error(const Verdict& verdict, SampleType type) {
  const bool is_finite = std::isfinite(verdict.max_absolute);
  fact("Largest error", is_integer(type) ? counted(std::lround(verdict.max_absolute), "level")
                        : is_finite      ? formatted("{:.2g} · {} ULP", verdict.max_absolute,
                                                     amount_text(verdict.max_ulps))
                                         : "NaN or Inf out of place");
  fact("Of the tolerance", is_finite ? share_text(verdict.max_share) : "beyond any");
}

/// The verdict of the quick sweep beside the frame's own, and a way to see where it fails.
void draw_sweep(Session& session) {
  const KernelStatus& status = session.frame().status;
  if (!status.sweep && !status.awaits_sweep) return;
  if (session.frame().examination && status.fails_elsewhere() &&
      session.workbench.clip() == nullptr) {
    const bool passes = session.history.failed() == 0;
    const Job& job = session.frame().job;
    fact(job.parts().size() > 1 ? "This part" : "This image", verdict_text(check_that(passes), job),
         !passes             ? kBad
         : job.is_unjudged() ? kText
                             : kGood);
  }
  if (!status.sweep) return fact("Other sizes", "checking…", kMuted);
  const SweepReport& sweep = *status.sweep;
  // The report's own wordings for two of these are longer than the panel is wide.
  const std::string cases = counted(std::ssize(sweep.cases), "case");
  if (status.fails_elsewhere()) {
    fact("Other sizes", outcome_of(sweep), kBad);
  } else if (!status.is_swept()) {
    fact("Other sizes", "no verdict after " + cases, kCaution);
    tooltip(outcome_of(sweep));
  } else {
    fact("Other sizes", sweep.job.is_unjudged() ? "no fault in " + cases : outcome_of(sweep));
  }
  if (const std::optional<SweepCase>& failure = sweep.reproduction.in_viewer) {
    if (wide_button("Open the failure at " + to_string(failure->size)))
      open_smallest_failure(session);
  }
}

void draw_counts(const Session& session) {
  std::optional<Audit> audit = session.frame().audit();
  // Beside a FAIL, the figures are those of the frame that failed, as in a screenshot's report.
  if (audit && audit->passed() && session.history.failed() > 0) audit = session.history.audit();
  const Job& job = session.frame().job;
  const auto count_of = [&](const char* name, std::uint32_t Verdict::* which) {
    audit ? count(name, audit->verdict.*which) : fact(name, "–", kMuted);
  };
  job.is_unjudged() ? fact("Values", "not judged", kMuted) : count_of("Wrong", &Verdict::wrong);
  // A histogram or a sum starts at zero, which is a value like any other.
  if (job.makes_picture()) count_of("Unwritten", &Verdict::unwritten);
  if (!audit) {
    if (job.is_unjudged()) return;
    for (const char* name : {"Largest error", "Of the tolerance"}) fact(name, "–", kMuted);
    return;
  }
  if (audit->guards.overrun > 0) count("Written out of bounds", audit->guards.overrun);
  if (audit->guards.overreads()) fact("Reads outside its input", "yes", kBad);
  if (!job.is_unjudged()) draw_largest_error(audit->verdict, job.formats().output.type);
}

}  // namespace

void draw_verdict_panel(Session& session) {
  const auto [word, tint, remark] = headline_of(session);
  headline(word, 46, tint);
  remark_beside(remark, tint == kCaution ? kCaution : kMuted);
  if (const std::string terms = session.frame().job.oracle().own_terms(); !terms.empty())
    wrapped_text(formatted("Judged{}.", terms.substr(1)), kMuted);
  if (const int border = session.frame().job.border(); border > 0)
    wrapped_text(formatted("A border of {} is left out.", counted(border, "pixel")), kMuted);
  draw_clip_verdict(session);
  draw_counts(session);
  draw_sweep(session);
  draw_explain_button(session);

  const KernelStatus& status = session.frame().status;
  for (const std::string& sentence : session.history.diagnosis(session.frame()))
    draw_finding(session, sentence);
  for (const std::string& note : status.notes()) wrapped_text(note, kMuted);
}

}  // namespace lumascope::ui
