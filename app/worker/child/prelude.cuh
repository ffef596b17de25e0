#pragma once

// Included ahead of every .cu kernel. The kernel links its own copy of the CUDA runtime, and only
// that copy knows when a launch was refused.

#include <cuda_runtime_api.h>

extern "C" __attribute__((weak, visibility("default"))) const char* lumascope_launch_error() {
  const cudaError_t status = cudaGetLastError();
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}
