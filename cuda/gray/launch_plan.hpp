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
  int ordinal = -1;
  int l2_bytes = 0;
  int multiprocessors = 0;
  int shared_bytes = 0;        ///< Of one multiprocessor.
  int block_shared_bytes = 0;  ///< What a block of the kernel takes of that.
  bool has_hopper_code = false;
};

/// A launch should not have to ask each time, so `device` is left as it is if it is the current
/// one.
inline cudaError_t describe_device(const void* kernel, Device& device) {
  int ordinal = 0;
  cudaError_t status = cudaGetDevice(&ordinal);
  if (status != cudaSuccess || ordinal == device.ordinal) return status;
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
  device.ordinal = status == cudaSuccess ? ordinal : -1;
  return status;
}

/// How much a launch has to do.
struct Work {
  std::uint32_t blocks;
  unsigned block_reads;  ///< In bytes.
  unsigned block_writes;
  bool is_planar;
  bool has_vectors;
};

/// The choices that change only the speed. The figures behind them are in docs/tuning.md.
struct LaunchPlan {
  CachePlan cache;
  int unused_shared_bytes;  ///< Taking shared memory is the way to limit the blocks in flight.
};

/// A batch's input and output together, against the size of L2.
enum class Footprint { small, medium, large };

inline Footprint footprint_of(const Device& device, const Work& work) {
  const std::uint64_t bytes = std::uint64_t{work.blocks} * (work.block_reads + work.block_writes);
  const std::uint64_t l2 = device.l2_bytes;
  return bytes < l2 / 2 ? Footprint::small : bytes < 6 * l2 ? Footprint::medium : Footprint::large;
}

/// How many blocks at the end of a batch ask L2 to evict their input first. Their results then stay
/// in L2 for longer. Over a whole large batch, that would cost 3% of the bandwidth.
inline std::uint32_t ending_blocks(const Device& device, const Work& work, CacheUse use) {
  std::uint32_t blocks = 0;
  if (use == CacheUse::keep_result) {
    blocks = device.l2_bytes / (work.block_reads + work.block_writes) * 5 / 2;
  } else if (use == CacheUse::hold_until_read && footprint_of(device, work) != Footprint::medium) {
    // Writes that are put off fall to the next kernel, so they are limited to a fifth of L2.
    // In a medium batch, holding the input already puts off as many.
    blocks = device.l2_bytes / work.block_writes / 5;
  }
  return std::min(blocks, work.blocks);
}

/// How many blocks a multiprocessor may run at once, of the 16 that could fit. Prefetches hide the
/// latency, and more blocks would only scatter the requests.
inline int blocks_in_flight(const Work& work, Footprint footprint, CacheUse use) {
  const bool is_prefetched = footprint != Footprint::small && use != CacheUse::keep_result;
  return is_prefetched && work.block_reads == 3 * work.block_writes ? 6 : 8;
}

inline LaunchPlan plan_launch(const Device& device, const Work& work, CacheUse use) {
  // This much for each multiprocessor is enough to fill the path to memory.
  constexpr unsigned kWaveBytes = 48 << 10;
  LaunchPlan plan{};
  plan.cache.wave = kWaveBytes / work.block_reads * device.multiprocessors;
  plan.cache.ending = work.blocks - ending_blocks(device, work, use);
  plan.cache.holds_input = use != CacheUse::neutral;
  plan.cache.keeps_result = use == CacheUse::keep_result;
  if (!device.has_hopper_code || !work.has_vectors) return plan;

  const Footprint footprint = footprint_of(device, work);
  if (footprint != Footprint::small) {
    // Long runs suit memory best, but are slow to start, and too slow for three planes in turn.
    const bool has_time = footprint == Footprint::large || use != CacheUse::hold_until_read;
    plan.cache.run_log2 = has_time && !work.is_planar ? 8 : 6;
    // Only a load of normal priority releases a held line, so no run may reach into the ending.
    const bool must_release = use == CacheUse::hold_until_read && plan.cache.ending < work.blocks;
    const std::uint32_t margin = must_release ? (1U << plan.cache.run_log2) / kWarps : 0;
    plan.cache.look_ahead_end = plan.cache.ending - std::min(margin, plan.cache.ending);
  }
  if (footprint != Footprint::small || use == CacheUse::hold_until_read) {
    const int share = device.shared_bytes / blocks_in_flight(work, footprint, use);
    plan.unused_shared_bytes = std::max(0, share - device.block_shared_bytes) / 1024 * 1024;
  }
  return plan;
}

}  // namespace lumascope::tuned
