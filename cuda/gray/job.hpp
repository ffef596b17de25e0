#pragma once

// What the host tells the kernel.

#include <cstddef>
#include <cstdint>

namespace lumascope::tuned {

/// The first row of a batch. Rows with nothing between them count as one long row.
struct FirstRow {
  const std::byte* colour;
  std::byte* gray;
  std::uint64_t vector_width;  ///< How many pixels of each row 16-byte accesses can reach.
};

/// The distances in bytes to the next row and the next image.
struct Pitches {
  std::size_t row;
  std::size_t image;
};

/// A count to divide by, with the reciprocal that turns the division into a multiplication.
struct Divisor {
  std::uint64_t reciprocal = 0;
  std::uint32_t count = 0;

  Divisor() = default;
  explicit Divisor(std::uint32_t divisor) : reciprocal(UINT64_MAX / divisor), count(divisor) {}
};

/// Where the rest of a batch lies.
struct Geometry {
  std::size_t plane_pitch;
  std::uint64_t width;
  Pitches colour;
  Pitches gray;
  Divisor tiles_per_row;
  Divisor rows_per_image;
  std::uint32_t tiles;
};

/// Which blocks prefetch, and which give hints to the cache.
struct CachePlan {
  std::uint32_t look_ahead_end;  ///< Input is prefetched a wave early for blocks before this one.
  std::uint32_t keep_from;       ///< Blocks from this one on prefer their result to their input.
  std::uint16_t wave;            ///< How many blocks run at once.
  bool holds_input;              ///< Whether prefetched input has priority until it is read.
};

}  // namespace lumascope::tuned
