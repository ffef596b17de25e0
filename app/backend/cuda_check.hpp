#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <source_location>
#include <string_view>
#include <type_traits>

namespace lumascope {

/// Throws DeviceError, or CapacityError for want of memory, naming the call and its place.
void check(cudaError_t status, std::string_view call,
           std::source_location place = std::source_location::current());

/// For clean-up, which must not throw. Silent about an error that has already killed the context.
void check_release(cudaError_t status) noexcept;

template <auto Destroy>
struct CudaDeleter {
  template <class T>
  void operator()(T* handle) const {
    check_release(Destroy(handle));
  }
};

/// The one owner of a CUDA handle.
template <class Handle, auto Destroy>
using CudaOwned = std::unique_ptr<std::remove_pointer_t<Handle>, CudaDeleter<Destroy>>;

}  // namespace lumascope
