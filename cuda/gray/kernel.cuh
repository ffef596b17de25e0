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

using ptx::Evict;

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
    const std::uint32_t row = tile.column / geometry.by_tiles_per_row;
    const std::uint32_t image = row / geometry.by_rows_per_image;
    tile.colour += row * geometry.colour.pitch + image * geometry.colour.image_gap;
    tile.gray += row * geometry.gray.pitch + image * geometry.gray.image_gap;
    if (tile.column < geometry.tiles) tile.column -= row * geometry.tiles_per_row;
  }
  tile.x = std::uint64_t{tile.column} * In::kTilePixels;
  tile.colour += tile.x * In::kStepBytes;
  tile.gray += tile.x * gray_bytes;
  return tile;
}

/// Prefetches for the blocks a wave later, in long runs. Memory then sees reads in the order of
/// their addresses, whichever blocks are running late.
template <class In, bool OneRow>
__device__ __forceinline__ void look_ahead(const FirstRow& first, const CachePlan& plan,
                                           const Geometry& geometry) {
  const unsigned block = blockIdx.x + plan.wave;
  if (block >= plan.look_ahead_end) return;
  const Tile tile = tile_of<In, OneRow>(block, first, geometry, 0);
  const unsigned run_tiles = 1U << plan.run_log2;
  if (threadIdx.x != 0 || tile.column % run_tiles != 0 || tile.x >= first.vector_width) return;
  // This far ahead, a line of ordinary priority can be evicted before its turn.
  In::prefetch(tile.colour, geometry.plane_pitch,
               tile.pixels_before(first.vector_width, run_tiles * In::kTilePixels),
               plan.holds_input ? ptx::l2_policy<Evict::last>() : ptx::l2_policy<Evict::normal>());
}

/// Converts a tile's pixels from `begin` to `end` a sample at a time. That is for the end of a row,
/// and for rows that are not aligned to 16 bytes.
template <class In, class Converter>
__device__ __forceinline__ void convert_singly(const Converter& converter, const Tile& tile,
                                               std::size_t plane_pitch, unsigned begin,
                                               unsigned end) {
  constexpr unsigned kAtOnce = Converter::kPixelsAtOnce;
#pragma unroll 1
  for (unsigned start = begin + threadIdx.x; start < end; start += kAtOnce * kLanes) {
    // All the loads come before the first store, so that they wait for memory together.
    Array<typename In::Sample, 3> pixels[kAtOnce];
    for (unsigned i = 0, x = start; i < kAtOnce; ++i, x += kLanes) {
      if (x < end) pixels[i] = In::load_pixel(tile.colour, plane_pitch, x);
    }
    for (unsigned i = 0, x = start; i < kAtOnce; ++i, x += kLanes) {
      const auto [a, b, c] = pixels[i].items;
      if (x < end) converter.convert_pixel(a, b, c, tile.gray + x * converter.gray_bytes());
    }
  }
}

/// The parameters that a dense image needs come first, and fit one line of the constant cache,
/// which a small image notices.
template <class In, class Converter, bool OneRow>
__global__ void __launch_bounds__(kLanes* kWarps)
    gray_kernel(FirstRow first, CachePlan plan, Converter converter, Geometry geometry) {
  ptx::allow_next_launch();
  const Tile tile = tile_of<In, OneRow>(blockIdx.x, first, geometry, converter.gray_bytes());
  const unsigned vector_pixels = tile.pixels_before(first.vector_width, In::kTilePixels);
  const bool is_ending = blockIdx.x >= plan.ending;
  // A load of normal priority also ends the priority that look_ahead() gave its line.
  const auto normal = ptx::l2_policy<Evict::normal>();
  const auto load_policy = is_ending ? ptx::l2_policy<Evict::first>() : normal;
  const auto store_policy = is_ending && plan.keeps_result ? ptx::l2_policy<Evict::last>() : normal;

  // Safe before the wait: L2 is coherent, so a later write by the previous kernel updates the line.
  if (blockIdx.x < plan.wave && threadIdx.x == 0 && vector_pixels > 0) {
    In::prefetch(tile.colour, geometry.plane_pitch, vector_pixels, load_policy);
  }
  ptx::wait_for_previous_kernel();

  const unsigned lanes = vector_pixels / In::kLanePixels;
  const auto loaded = In::load(tile.colour, geometry.plane_pitch, lanes, load_policy);
  // Here it costs nothing, while the loads are under way. Before the wait, this much prefetching
  // would slow the previous kernel.
  look_ahead<In, OneRow>(first, plan, geometry);
  converter.convert_lanes(In::gather(loaded), tile.gray, lanes, store_policy);
  if (vector_pixels < In::kTilePixels) {
    convert_singly<In>(converter, tile, geometry.plane_pitch, vector_pixels,
                       tile.pixels_before(geometry.width, In::kTilePixels));
  }
}

}  // namespace lumascope::tuned
