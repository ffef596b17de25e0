#include "verify/clip_report.hpp"

namespace lumascope {
namespace {

const char* why_stopped(const ClipReport& report) {
  if (!report.error) return "stopped";
  return report.error->code() == ErrorCode::in_doubt ? "in doubt" : "ended by an error";
}

}  // namespace

Check ClipReport::verdict() const {
  if (tally.failed() > 0) return Check::failed;
  return is_finished && !error ? Check::passed : Check::not_run;
}

std::optional<double> ClipReport::frames_per_second() const {
  if (tally.checked() < 2) return std::nullopt;
  return static_cast<double>(tally.checked() - 1) / seconds;
}

std::string outcome_of(const ClipReport& report) {
  const std::string frames = counted(report.tally.checked(), "frame");
  if (const std::optional<std::int64_t> first = report.tally.first_failure()) {
    return formatted("FAIL on {} of {}{}, first on frame {}", grouped(report.tally.failed()),
                     frames, report.is_whole ? "" : " checked", *first);
  }
  if (report.tally.checked() == 0) return "no verdict, no frame could be checked";
  if (report.verdict() == Check::not_run)
    return formatted("no verdict, {} after {} without a failure", why_stopped(report), frames);
  const char* word = report.job.is_unjudged() ? "UNJUDGED values, and no other fault," : "PASS";
  if (!report.is_whole) return formatted("{} on {} of a longer clip", word, frames);
  return formatted("{} on {} {}", word, report.tally.checked() > 1 ? "all" : "its", frames);
}

ExitCode exit_code(Check verdict, std::span<const ClipReport> clips) {
  const bool has_bad_input = std::ranges::any_of(clips, [](const ClipReport& clip) {
    return clip.error && clip.error->exit_code() == ExitCode::bad_input;
  });
  return has_bad_input ? ExitCode::bad_input : exit_code(verdict);
}

}  // namespace lumascope
