#pragma once

// The few things that only CUDA's driver API can do. Its functions are looked up through the
// runtime, so that the program loads where there is no driver.

#include <cuda.h>

#include "backend/cuda_check.hpp"
#include "core/error.hpp"

namespace lumascope {

/// One function of the driver. The driver's error codes are the runtime's.
template <class Signature>
class DriverFunction {
 public:
  explicit DriverFunction(const char* name) : name_(name) {
    constexpr unsigned kCuda12Point5 = 12050;
    void* found = nullptr;
    check(cudaGetDriverEntryPointByVersion(name, &found, kCuda12Point5, cudaEnableDefault), name);
    if (found == nullptr) throw DeviceError("the NVIDIA driver lacks {}: update it", name);
    function_ = reinterpret_cast<Signature*>(found);
  }

  /// Throws as check() does.
  void operator()(auto... arguments) const {
    check(static_cast<cudaError_t>(function_(arguments...)), name_);
  }
  /// For clean-up, which must not throw.
  void release(auto... arguments) const noexcept {
    check_release(static_cast<cudaError_t>(function_(arguments...)));
  }

 private:
  const char* name_;
  Signature* function_;
};

/// The DriverFunction of that name, with the type that cuda.h gives it.
#define LUMASCOPE_DRIVER(name) DriverFunction<decltype(name)>(#name)

}  // namespace lumascope
