#pragma once

#include "bench/entries.hpp"
#include "bench/track.hpp"

namespace lumascope {

/// One entry in one race, with the row that reports on it.
class Racer {
 public:
  Racer(Backend& backend, const BenchmarkEntry& raced, Track& track, Timing timing);

  const BenchmarkEntry& entry;
  BenchRow row;

  /// Verifies a sample like all the others, on a poisoned output between guard bands, unless the
  /// row has failed already. Call it before the race too: a first launch loads code.
  void verify();
  /// Throws KernelError if the kernel fails, or a right one turns wrong.
  TrialTime sample();
  /// After the race, with what ended its samples, if anything did.
  void finish(const std::optional<std::string>& fault);

 private:
  void look_for_late_work(const Trial& trial);

  Backend& backend_;
  const Problem& problem_;
  Track& track_;
  Timing timing_;
  Audit of_samples_;
  std::uint32_t verified_ = 0;
  bool has_gone_round_ = false;
};

}  // namespace lumascope
