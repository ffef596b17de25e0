#pragma once

// Included ahead of every .cu file that has a `solve`. Such a file links its own copy of the CUDA
// runtime, and only that copy knows of its launches.

#include <cuda_runtime_api.h>

#include "launch_hook.hpp"

#define LUMASCOPE_EXPORT extern "C" __attribute__((weak, visibility("default")))

LUMASCOPE_EXPORT const char* lumascope_launch_error() {
  const cudaError_t status = cudaGetLastError();
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

// The linker's --wrap sends each call of the runtime's NAME to __wrap_NAME, and calls of
// __real_NAME to the runtime. Which of the two names `<<<...>>>` calls depends on CUDA's version.
#define LUMASCOPE_WRAP(name, Handle, function, kernel)                                          \
  LUMASCOPE_EXPORT cudaError_t __real_##name(Handle, dim3, dim3, void**, size_t, cudaStream_t); \
  LUMASCOPE_EXPORT cudaError_t __wrap_##name(Handle handle, dim3 grid, dim3 block,              \
                                             void** arguments, size_t shared,                   \
                                             cudaStream_t stream) {                             \
    const LumascopeLaunch launch = {                                                            \
        function,  kernel, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared,       \
        arguments, stream};                                                                     \
    if (lumascope_see_launch(&launch)) return cudaSuccess;                                      \
    return __real_##name(handle, grid, block, arguments, shared, stream);                       \
  }

/// Null for a handle that the launch itself will refuse.
inline void* lumascope_function_of(const void* symbol) {
  cudaFunction_t function = nullptr;
  const cudaError_t earlier = cudaPeekAtLastError();
  if (cudaGetFuncBySymbol(&function, symbol) != cudaSuccess && earlier == cudaSuccess)
    cudaGetLastError();
  return function;
}

LUMASCOPE_WRAP(cudaLaunchKernel, const void*, lumascope_function_of(handle), nullptr)
LUMASCOPE_WRAP(__cudaLaunchKernel, void*, nullptr, handle)

#undef LUMASCOPE_WRAP
#undef LUMASCOPE_EXPORT
