#pragma once

// The tuned kernel, for every format. Each warp converts one tile: neighbouring pixels of one row.
// Memory sets the speed, so beyond moving whole lines the kernel starts before the previous one has
// ended, has its first loads in L2 by then, and prefetches ahead through a large image.
// docs/tuning.md has what each part is worth.

#include <cstdint>

#include "job.hpp"
#include "ptx.cuh"
#include "tile.cuh"

namespace lumascope::tuned {

/// The most tiles that one prefetch asks for. A few long prefetches beat many short ones.
constexpr unsigned kRunTiles = 256;

/// Where a warp's work lies.
struct Tile {
  const std::byte* colour;
  std::byte* gray;
  std::uint32_t column;  ///< Counted in tiles.
  std::uint64_t x;       ///< The same in pixels. A tile after the last lies beyond its row's end.

  /// How many pixels from here lie before `end`, up to `limit`.
  __device__ __forceinline__ unsigned pixels_before(std::uint64_t end, unsigned limit) const {
    return x + limit <= end ? limit : x < end ? end - x : 0;
  }
};

/// Exact for every 32-bit number: adding 1 makes up for the reciprocal being rounded down.
__device__ __forceinline__ std::uint32_t operator/(std::uint32_t number, Divisor divisor) {
  return __umul64hi(std::uint64_t{number} + 1, divisor.reciprocal);
}

template <class In, bool OneRow>
__device__ __forceinline__ Tile tile_of(unsigned block, const FirstRow& first,
                                        const Geometry& geometry, unsigned gray_bytes) {
  Tile tile{first.colour, first.gray, block * kWarps + threadIdx.y};
  if constexpr (!OneRow) {
    const bool exists = tile.column < geometry.tiles;
    const std::uint32_t row = tile.column / geometry.tiles_per_row;
    const std::uint32_t image = row / geometry.rows_per_image;
    const std::uint32_t y = row - image * geometry.rows_per_image.count;
    tile.colour += image * geometry.colour.image + y * geometry.colour.row;
    tile.gray += image * geometry.gray.image + y * geometry.gray.row;
    if (exists) tile.column -= row * geometry.tiles_per_row.count;
  }
  tile.x = std::uint64_t{tile.column} * In::kTilePixels;
  tile.colour += tile.x * In::kStepBytes;
  tile.gray += tile.x * gray_bytes;
  return tile;
}

/// The parameters that a dense image needs come first, and fit one line of the constant cache,
/// which a small image notices.
template <class In, class Converter, bool OneRow>
__global__ void __launch_bounds__(kLanes* kWarps)
    gray_kernel(FirstRow first, CachePlan plan, Converter converter, Geometry geometry) {
  using ptx::Evict;
  ptx::allow_next_launch();
  const auto normal = ptx::l2_policy<Evict::normal>();

  // Memory then sees reads in the order of their addresses, whichever blocks are running late.
  if (const unsigned ahead = blockIdx.x + plan.wave; ahead < plan.look_ahead_end) {
    const Tile later = tile_of<In, OneRow>(ahead, first, geometry, 0);
    if (threadIdx.x == 0 && later.column % kRunTiles == 0 && later.x < first.vector_width) {
      // This far ahead, a line of ordinary priority can be evicted before its turn.
      In::prefetch(later.colour, geometry.plane_pitch,
                   later.pixels_before(first.vector_width, kRunTiles * In::kTilePixels),
                   plan.holds_input ? ptx::l2_policy<Evict::last>() : normal);
    }
  }

  const Tile tile = tile_of<In, OneRow>(blockIdx.x, first, geometry, converter.gray_bytes());
  const unsigned vector_pixels = tile.pixels_before(first.vector_width, In::kTilePixels);
  const bool keeps_result = blockIdx.x >= plan.keep_from;
  // A load of normal priority also ends the priority that the prefetch gave its line.
  const auto load_policy = keeps_result ? ptx::l2_policy<Evict::first>() : normal;
  const auto store_policy = keeps_result ? ptx::l2_policy<Evict::last>() : normal;

  // Safe before the wait: L2 is coherent, so a later write by the previous kernel updates the line.
  if (blockIdx.x < plan.wave && threadIdx.x == 0 && vector_pixels > 0) {
    In::prefetch(tile.colour, geometry.plane_pitch, vector_pixels, load_policy);
  }
  ptx::wait_for_previous_kernel();

  const unsigned lanes = vector_pixels / In::kLanePixels;
  converter.convert_lanes(In::load(tile.colour, geometry.plane_pitch, lanes, load_policy),
                          tile.gray, lanes, store_policy);
  if (vector_pixels == In::kTilePixels) return;

  // What is left is the end of a row, or a row that is not aligned to 16 bytes.
  const unsigned pixels = tile.pixels_before(geometry.width, In::kTilePixels);
#pragma unroll 1
  for (unsigned i = vector_pixels + threadIdx.x; i < pixels; i += kLanes) {
    const auto sample = [&](unsigned channel) {
      return In::load_sample(tile.colour, geometry.plane_pitch, i, channel);
    };
    converter.convert_pixel(sample(0), sample(1), sample(2),
                            tile.gray + i * converter.gray_bytes());
  }
}

}  // namespace lumascope::tuned
