#pragma once

// What the host tells the kernel.

#include <cstddef>
#include <cstdint>

namespace lumascope::tuned {

constexpr unsigned kLanes = 32;
constexpr unsigned kWarps = 4;  ///< In a block.
constexpr unsigned kVectorBytes = 16;

/// The first row of a batch. Rows with nothing between them count as one long row.
struct FirstRow {
  const std::byte* colour;
  std::byte* gray;
  std::uint64_t vector_width;  ///< How many pixels of each row 16-byte accesses can reach.
};

/// The way from a row to the next, in bytes.
struct RowSteps {
  std::size_t pitch;
  std::size_t image_gap;  ///< Added after an image's last row. It wraps around if it is negative.
};

/// Divides by multiplying, which is several times faster on a GPU.
struct Divisor {
  std::uint64_t reciprocal;

  explicit Divisor(std::uint32_t divisor) : reciprocal(UINT64_MAX / divisor) {}
};

/// Where the rest of a batch lies.
struct Geometry {
  std::size_t plane_pitch;
  RowSteps colour;
  RowSteps gray;
  Divisor by_tiles_per_row;
  Divisor by_rows_per_image;
  std::uint32_t tiles_per_row;
  std::uint32_t tiles;
  std::uint64_t width;
};

/// Which blocks prefetch, and which give hints to the cache.
struct CachePlan {
  std::uint32_t look_ahead_end;  ///< Input is prefetched a wave early for blocks before this one.
  std::uint32_t ending;          ///< Blocks from this one on ask L2 to evict their input first.
  std::uint16_t wave;            ///< About as many blocks as run at once.
  std::uint8_t run_log2;         ///< One such prefetch asks for up to 2^run_log2 tiles.
  bool holds_input : 1;          ///< Whether prefetched input has priority until it is read.
  bool keeps_result : 1;         ///< Whether the results of the ending have priority.
};

}  // namespace lumascope::tuned
