#pragma once

#include <optional>

#include "worker/child/cuda_module.hpp"
#include "worker/protocol.hpp"

namespace lumascope::worker {

/// Looks at the launches of one untimed run, for as long as it lives. There is one at most.
class LaunchWatch {
 public:
  /// With `stand_ins`, each launch is made of the function of the same name there.
  explicit LaunchWatch(const CudaModule* stand_ins = nullptr);
  LaunchWatch(const LaunchWatch&) = delete;
  LaunchWatch& operator=(const LaunchWatch&) = delete;
  ~LaunchWatch();

  /// As lumascope_see_launch().
  bool see(const LumascopeLaunch& launch);
  /// The first limit that a launch broke, as a phrase; empty if none did.
  const std::string& broken_limit() const { return broken_limit_; }
  /// Gives the reply the symbol and facts of the launch with the most threads, if there was one.
  void report(Reply& reply) const;

 private:
  const CudaModule* stand_ins_;
  std::string broken_limit_;
  std::optional<LumascopeLaunch> largest_;
};

}  // namespace lumascope::worker
