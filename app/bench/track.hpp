#pragma once

#include "verify/run_checker.hpp"

namespace lumascope {

/// Deals out trials that go round the slots of a workspace. Each starts where the last one ended,
/// whichever kernel that was, so that none finds its data in the cache.
class TrialSequence {
 public:
  /// It takes `launches_to_outrun_cache` launches to push a slot's data out of the cache.
  TrialSequence(int slots, int launches_to_outrun_cache)
      : slots_(slots), launches_to_outrun_cache_(launches_to_outrun_cache) {}

  Trial next(Timing timing);

 private:
  int slots_;
  int launches_to_outrun_cache_;
  int next_slot_ = 0;
};

/// The images that kernels race on: many copies of one source, in one workspace.
class Track {
 public:
  /// Takes as many slots as it needs to outrun the cache, or as fit beside the needs of the kernels
  /// that run in other processes. Throws CapacityError if not even one does.
  Track(Backend& backend, Source source, Layout layout, int other_processes);

  const Workspace& workspace() const { return workspace_; }
  const Source& source() const { return source_; }
  Trial next_trial(Timing timing) { return trials_.next(timing); }

  /// Gives every slot the source again.
  void refill(Backend& backend);

 private:
  Source source_;
  Workspace workspace_;
  TrialSequence trials_;
};

}  // namespace lumascope
