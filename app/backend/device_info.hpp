#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/names.hpp"

namespace lumascope {

enum class BackendKind { automatic, cuda, cpu };
inline constexpr Named<BackendKind> kBackendKinds[] = {
    {"auto", BackendKind::automatic}, {"cuda", BackendKind::cuda}, {"cpu", BackendKind::cpu}};

using Uuid = std::array<std::uint8_t, 16>;

/// What is known of a GPU or of the CPU without opening it.
struct DeviceInfo {
  BackendKind backend = BackendKind::cpu;
  int ordinal = 0;
  std::string name;
  std::string driver;
  Uuid uuid{};
  int architecture = 0;  ///< 90 for sm_90.
  std::size_t memory_bytes = 0;
  std::size_t cache_bytes = 0;  ///< The last level.
  double peak_gbps = 0;         ///< From the memory's clock and width; 0 if unknown.
  /// The most by which two processes disagree, sample after sample, about one and the same launch.
  double process_offset_us = 0;
  bool imports_timelines = false;

  /// Whether the cache can serve a noticeable part of a job that cycles through this many bytes.
  bool is_cache_warm(std::size_t footprint) const { return footprint < 4 * cache_bytes; }
};

}  // namespace lumascope
