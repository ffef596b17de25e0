#pragma once

#include "backend/backend.hpp"
#include "backend/kernel.hpp"
#include "verify/audit.hpp"
#include "verify/guards.hpp"
#include "verify/source.hpp"

namespace lumascope {

/// All that examine() found: the audit's parts, and the statistics that come with them.
struct Examination {
  Inspection inspection;
  GuardReport guards;

  Audit audit() const { return {inspection.verdict, guards}; }
};

/// A reference's result, in the memory of the device whose kernel it judges.
struct ExpectedImage {
  Buffer memory;
  PixelView pixels;  ///< Null for a problem without a reference.
};

/// How every mode finds out what a kernel does, in one slot of a workspace. Call run() or time(),
/// then examine(), which may be on another thread with its own back end for the same device.
///
/// A run gives the kernel the source, a poisoned output and freshly painted guard bands. Where
/// there are integers it is made twice, with different fills, since any one might be what the
/// kernel writes. If the kernel throws, what it had done by then can still be examined.
class RunChecker {
 public:
  explicit RunChecker(Workspace workspace, int slot = 0)
      : workspace_(std::move(workspace)), slot_(slot) {}

  const Workspace& workspace() const { return workspace_; }
  /// Of the last run.
  const ExpectedImage& expected() const { return expected_; }

  /// For slot 0.
  void run(Backend& backend, Kernel& kernel, const Source& source, const Problem& problem);
  /// The trial must end in this checker's slot.
  TrialTime time(Backend& backend, Kernel& kernel, const Source& source, const Problem& problem,
                 const Trial& trial = {});

  /// Judges the last run against the input as it was given, which it puts back if the kernel
  /// changed it. It may be called again, to display that run in another way.
  Examination examine(Backend& backend, const Problem& problem, const DisplayRequest& display = {});
  /// Runs and examines a kernel whose values nothing can judge: a reference.
  Audit audit_writes(Backend& backend, Kernel& kernel, const Source& source);

 private:
  void watch(Backend& backend, const Kernel& kernel, const Source& source, const Problem& problem,
             const Trial& trial, const std::function<void()>& launch);
  void restore_input(Backend& backend);
  void judge_first_launch(Backend& backend, const Problem& problem);
  void change_fills(Backend& backend);

  Workspace workspace_;
  int slot_;
  Source source_;
  std::uint64_t source_fingerprint_ = 0;
  ExpectedImage expected_;
  /// Whether the input is known to hold source_ still, so that a still image is uploaded only once.
  bool input_is_intact_ = false;
  bool was_input_restored_ = false;  ///< Between the two runs of integers.
  bool judges_values_ = true;
  /// What was wrong in the first of those two, which the second may hide, and by which problem.
  std::optional<std::pair<Verdict, Problem>> first_failure_;
  Paint paint_ = Paint::first;
  std::optional<Trial> glimpsed_;  ///< The last run, if it left a glimpse of its output.
  std::int64_t overrun_painted_over_ = 0;
  std::optional<GuardReport> guards_;  ///< Of the last run, once it has been examined.
};

/// Judges what a trial has left in a slot that nobody prepared, and whose output may therefore have
/// held anything, such as an earlier result. The guard bands are not looked at.
Audit audit_as_left(Backend& backend, const Workspace& workspace, int slot, const Problem& problem);

/// Audits a launch on slot 0 whose output is not poisoned first, and so keeps an earlier result.
Audit audit_unpoisoned(Backend& backend, const Workspace& workspace, const Problem& problem,
                       const std::function<void()>& launch);

/// Whether the output of a kernel file's trial has changed since the kernel returned.
bool has_finished_late(Backend& backend, const Workspace& workspace, const Trial& trial);

/// Runs a kernel once on slot 0, and audits that.
Audit audit_run(Backend& backend, Kernel& kernel, const Workspace& workspace, const Source& source,
                const Problem& problem);

}  // namespace lumascope
