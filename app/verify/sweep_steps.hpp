#pragma once

#include <map>

#include "core/stopwatch.hpp"
#include "verify/sweep.hpp"

namespace lumascope {

/// Each costs a whole timeout.
inline constexpr int kMostHangs = 3;
/// Each read that is caught costs the kernel its process, which on a GPU is slow to start.
inline constexpr double kMostOverreadSeconds = 2;

/// Takes one kernel through the steps of a plan.
class SweepSteps {
 public:
  /// It adds to the cases of `report`, in the order of their runs, and to its notes.
  SweepSteps(CaseRunner& runner, const SweepPlan& plan, SweepReport& report)
      : runner_(runner), plan_(plan), cases_(report.cases), notes_(report.notes) {}

  /// False if the sweep has to end without this step.
  bool take(const SweepStep& step) {
    const std::string size = to_string(step.size);
    if (runner_.hangs() >= kMostHangs || elapsed_.seconds() > plan_.total_seconds) {
      notes_.push_back(formatted("After {}, the sizes from {} on were left out.",
                                 runner_.hangs() >= kMostHangs
                                     ? counted(runner_.hangs(), "hang")
                                     : formatted("{:g} s", plan_.total_seconds),
                                 size));
      return false;
    }
    try {
      if (step.kind == SweepStep::Kind::large) require_ample_means(step.size);
      run_patterns(step);
    } catch (const CapacityError& error) {
      note_left_out(size, error.what());
    }
    return true;
  }

 private:
  /// One note for each reason, however many sizes it rules out.
  void note_left_out(const std::string& size, const std::string& reason) {
    const auto [known, is_new] = left_out_.try_emplace(reason, LeftOut{notes_.size(), size});
    if (is_new) notes_.emplace_back();
    LeftOut& sizes = known->second;
    const std::int64_t more = sizes.count++;
    notes_[sizes.note] = formatted("Left out at {}{}: {}.", sizes.first,
                                   more == 0 ? "" : " and " + counted(more, "more size"), reason);
  }

  /// Nobody asked for this size, so a right kernel must not fail for want of time or memory.
  void require_ample_means(Size size) const {
    if (seconds_per_pixel_ * static_cast<double>(size.pixels()) > plan_.launch_seconds / 2)
      throw CapacityError("the kernel is too slow for it, unless --timeout is raised");
    const std::size_t wanted = 3 * Layout{size, plan_.problem.formats}.bytes();
    if (runner_.backend().allocator->free_bytes() < wanted)
      throw CapacityError("it is tried only with {} of memory free", bytes_text(wanted));
  }

  void run_patterns(const SweepStep& step) {
    // It is listed at once, so that its failure stands even if what follows runs out of memory.
    SweepCase& first =
        cases_.emplace_back(runner_.run(plan_.problem, step.size, plan_.patterns.front()));
    if (first.fault.empty() && step.size.pixels() > most_pixels_) {
      most_pixels_ = step.size.pixels();
      seconds_per_pixel_ = runner_.seconds_per_run() / static_cast<double>(most_pixels_);
    }
    if (step.kind != SweepStep::Kind::whole) return;
    runner_.run_over_old_result(plan_.problem, first);
    look_for_overread(first);
    runner_.run_moved(plan_.problem, first);
    const bool overread = first.audit.guards.overread;
    for (const Pattern pattern : plan_.patterns | std::views::drop(1)) {
      if (!cases_.back().fault.empty()) return;
      cases_.push_back(runner_.run(plan_.problem, step.size, pattern));
      // Where a kernel reads does not depend on the pattern.
      cases_.back().audit.guards.overread = overread;
    }
  }

  void look_for_overread(SweepCase& result) {
    if (overread_seconds_ > kMostOverreadSeconds) return;
    const Stopwatch looking;
    try {
      runner_.run_fenced(plan_.problem, result);
    } catch (const CapacityError&) {
      notes_.push_back(formatted("At {} there was no memory to look for reads outside the input.",
                                 to_string(result.size)));
    }
    if (!result.audit.guards.overread) return;
    // Starts the next process, to count that too.
    runner_.run(plan_.problem, result.size, result.pattern);
    overread_seconds_ += looking.seconds();
    if (overread_seconds_ <= kMostOverreadSeconds) return;
    notes_.push_back(formatted("After {}, reads outside the input were no longer looked for.",
                               to_string(result.size)));
  }

  CaseRunner& runner_;
  const SweepPlan& plan_;
  std::vector<SweepCase>& cases_;
  Sentences& notes_;
  struct LeftOut {
    std::size_t note = 0;
    std::string first;
    std::int64_t count = 0;
  };
  std::map<std::string, LeftOut> left_out_;
  Stopwatch elapsed_;
  std::int64_t most_pixels_ = 0;
  double seconds_per_pixel_ = 0;
  double overread_seconds_ = 0;
};

}  // namespace lumascope
