#pragma once

#include <optional>

#include "backend/cuda_driver.hpp"
#include "worker/child/launch_hook.hpp"
#include "worker/protocol.hpp"

namespace lumascope::worker {

/// A module, loaded from a file of PTX or machine code.
class CudaModule {
 public:
  explicit CudaModule(const char* file);
  CudaModule(const CudaModule&) = delete;
  CudaModule& operator=(const CudaModule&) = delete;
  ~CudaModule() { unload_.release(module_); }

  CUfunction function(const char* symbol) const;
  std::span<std::byte> variable(const char* symbol) const;

 private:
  CUmodule module_ = nullptr;
  DriverFunction<decltype(cuModuleUnload)> unload_{"cuModuleUnload"};
};

/// Throws as check() does.
void launch_function(CUfunction function, const LumascopeLaunch& launch);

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
