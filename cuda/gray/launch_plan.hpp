#pragma once

// Fits a launch to the size of the batch and of the device.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdint>

#include "job.hpp"
#include "lumascope/gray.hpp"

namespace lumascope::tuned {

/// The size of the current device, and of one kernel as it was compiled for it.
struct Device {
  int l2_bytes = 0;
  int multiprocessors = 0;
  int shared_bytes = 0;        ///< Of one multiprocessor.
  int block_shared_bytes = 0;  ///< What a block of the kernel takes of that.
  bool has_hopper_code = false;
};

inline cudaError_t describe_device(const void* kernel, Device& device) {
  int ordinal = 0;
  cudaError_t status = cudaGetDevice(&ordinal);
  const auto ask = [&](int& value, cudaDeviceAttr attribute) {
    if (status == cudaSuccess) status = cudaDeviceGetAttribute(&value, attribute, ordinal);
  };
  ask(device.l2_bytes, cudaDevAttrL2CacheSize);
  ask(device.multiprocessors, cudaDevAttrMultiProcessorCount);
  ask(device.shared_bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  ask(device.block_shared_bytes, cudaDevAttrReservedSharedMemoryPerBlock);
  cudaFuncAttributes compiled{};
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&compiled, kernel);
  device.block_shared_bytes += static_cast<int>(compiled.sharedSizeBytes);
  // Ask the code, not the GPU: older PTX has no wait in it, even when a new GPU runs it.
  device.has_hopper_code = compiled.ptxVersion >= 90;
  return status;
}

/// How much a launch has to do.
struct Work {
  std::uint32_t blocks;
  unsigned block_bytes;  ///< Read and written.
  bool has_vectors;
};

/// The choices that change only the speed.
struct LaunchPlan {
  CachePlan cache;
  int unused_shared_bytes;  ///< Taking shared memory is the way to limit the blocks in flight.
};

inline LaunchPlan plan_launch(const Device& device, const Work& work, CacheUse use) {
  // On each multiprocessor: enough to fill the path to memory, and half of what would fit.
  constexpr int kBlocksInFlight = 8;
  const std::uint32_t l2_blocks = device.l2_bytes / work.block_bytes;
  // Held for long, a kept result costs 3% of the bandwidth, so only the end of a batch is kept.
  const std::uint32_t last_stretch = std::min(work.blocks, l2_blocks * 5 / 2);

  LaunchPlan plan{};
  plan.cache.wave = kBlocksInFlight * device.multiprocessors;
  plan.cache.holds_input = use != CacheUse::neutral;
  plan.cache.keep_from = work.blocks - (use == CacheUse::keep_result ? last_stretch : 0);
  if (device.has_hopper_code && work.has_vectors && work.blocks > l2_blocks / 2) {
    plan.cache.look_ahead_end = plan.cache.keep_from;
  }
  if (plan.cache.look_ahead_end > 0) {
    // Prefetches hide the latency, and more blocks would only scatter the requests.
    const int spare = device.shared_bytes / kBlocksInFlight - device.block_shared_bytes;
    plan.unused_shared_bytes = std::max(0, spare) / 1024 * 1024;
  }
  return plan;
}

}  // namespace lumascope::tuned
