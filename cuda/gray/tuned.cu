// The tuned kernel. Memory sets its speed, so beyond moving whole lines it does four things: it
// starts before the previous kernel has ended, has its first loads in L2 by then, prefetches ahead
// through a large image, and at the end tells L2 to give up input before output.
// docs/performance.md has what each is worth.

#include <algorithm>
#include <cstdint>

#include "lumascope/gray.hpp"
#include "ptx.cuh"

namespace lumascope {
namespace {

constexpr unsigned kLanes = 32;
constexpr unsigned kWarps = 4;
/// A warp converts one tile: up to this many neighbours in a row.
constexpr unsigned kTilePixels = 4 * kLanes;
constexpr unsigned kBlockBytes = kWarps * kTilePixels * 16;
/// On each multiprocessor: enough to fill the path to memory, and half of what would fit.
constexpr int kBlocksInFlight = 8;
/// The most tiles that one prefetch asks for. A few long prefetches beat many short ones.
constexpr unsigned kRunTiles = 288;

/// What every launch needs. It fits one line of the constant cache, which a small image notices.
struct Job {
  const float* rgb;
  float* gray;
  GrayWeights weights;
  std::uint32_t vector_tiles;  ///< How many tiles at the start of each row are whole and aligned.
  std::uint32_t prefetching_blocks;
  std::uint32_t first_hinting_block;
};

struct Geometry {
  std::uint64_t width;
  std::size_t rgb_stride;  ///< In floats.
  std::size_t gray_stride;
  std::uint32_t tiles_per_row;
  std::uint32_t rows;
};

__device__ __forceinline__ float weigh(const GrayWeights& w, float r, float g, float b) {
  return fmaf(w.red, r, fmaf(w.green, g, w.blue * b));
}

/// Loads are contiguous across the warp; shared memory then deals each lane four whole pixels.
__device__ __forceinline__ void convert_vectors(const Job& job, const float* rgb, float* gray) {
  __shared__ float4 staging[kWarps][3 * kLanes];
  const unsigned lane = threadIdx.x;
  const bool hint = blockIdx.x >= job.first_hinting_block;
  const auto normal = ptx::l2_policy<ptx::Evict::normal>();
  const auto load_policy = hint ? ptx::l2_policy<ptx::Evict::first>() : normal;
  const auto store_policy = hint ? ptx::l2_policy<ptx::Evict::last>() : normal;

  // Safe before the wait: L2 is coherent, so a later write by the previous kernel updates the line.
  if (blockIdx.x < job.prefetching_blocks && lane == 0) {
    ptx::prefetch_to_l2(rgb, kTilePixels * 12, load_policy);
  }
  ptx::wait_for_previous_kernel();

  const float4* from = reinterpret_cast<const float4*>(rgb) + lane;
  const float4 loaded[] = {ptx::load(from, load_policy), ptx::load(from + kLanes, load_policy),
                           ptx::load(from + 2 * kLanes, load_policy)};
  float4* tile = staging[threadIdx.y];
  for (unsigned i = 0; i < 3; ++i) tile[lane + i * kLanes] = loaded[i];
  __syncwarp();

  const float4 a = tile[3 * lane];
  const float4 b = tile[3 * lane + 1];
  const float4 c = tile[3 * lane + 2];
  const GrayWeights& w = job.weights;
  ptx::store(reinterpret_cast<float4*>(gray) + lane,
             {weigh(w, a.x, a.y, a.z), weigh(w, a.w, b.x, b.y), weigh(w, b.z, b.w, c.x),
              weigh(w, c.y, c.z, c.w)},
             store_policy);
}

/// For the end of a row, and for rows that are not aligned to 16 bytes.
__device__ __forceinline__ void convert_scalars(const Job& job, const float* rgb, float* gray,
                                                std::int64_t pixels) {
  ptx::wait_for_previous_kernel();
  float results[4];
  for (int i = 0, x = threadIdx.x; i < 4; ++i, x += kLanes) {
    if (x < pixels) results[i] = weigh(job.weights, rgb[3 * x], rgb[3 * x + 1], rgb[3 * x + 2]);
  }
  for (int i = 0, x = threadIdx.x; i < 4; ++i, x += kLanes) {
    if (x < pixels) gray[x] = results[i];
  }
}

struct Tile {
  const float* rgb;
  float* gray;
  std::uint32_t column;
  bool is_vector;
  std::int64_t pixels;  ///< To the end of its row; none if it lies beyond the image.
};

template <bool OneRow>
__device__ __forceinline__ Tile tile_of(const Job& job, const Geometry& geometry, unsigned block) {
  const std::uint32_t index = block * kWarps + threadIdx.y;
  const std::uint32_t row = OneRow ? 0 : index / geometry.tiles_per_row;
  const std::uint32_t column = index - row * geometry.tiles_per_row;
  const std::uint64_t x = std::uint64_t{column} * kTilePixels;
  const bool exists = OneRow || row < geometry.rows;
  return {job.rgb + row * geometry.rgb_stride + 3 * x, job.gray + row * geometry.gray_stride + x,
          column, exists && column < job.vector_tiles,
          exists ? static_cast<std::int64_t>(geometry.width - x) : 0};
}

template <bool OneRow, bool LooksAhead>
__global__ void __launch_bounds__(kLanes* kWarps) tuned_kernel(Job job, Geometry geometry) {
  ptx::allow_next_launch();
  if constexpr (LooksAhead) {
    // Memory then sees reads in the order of their addresses, whichever blocks are running late.
    const unsigned ahead = blockIdx.x + job.prefetching_blocks;
    if (threadIdx.x == 0 && ahead < job.first_hinting_block) {
      const Tile later = tile_of<OneRow>(job, geometry, ahead);
      if (later.is_vector && later.column % kRunTiles == 0) {
        const unsigned tiles = min(kRunTiles, job.vector_tiles - later.column);
        // This far ahead, a line of ordinary priority can be evicted before its turn.
        const bool may_hint = job.first_hinting_block < gridDim.x;
        ptx::prefetch_to_l2(
            later.rgb, tiles * kTilePixels * 12,
            may_hint ? ptx::l2_policy<ptx::Evict::last>() : ptx::l2_policy<ptx::Evict::normal>());
      }
    }
  }
  const Tile tile = tile_of<OneRow>(job, geometry, blockIdx.x);
  if (tile.is_vector) {
    convert_vectors(job, tile.rgb, tile.gray);
  } else {
    convert_scalars(job, tile.rgb, tile.gray, tile.pixels);
  }
}

struct Device {
  int l2_bytes = 0;
  int multiprocessors = 0;
  int shared_bytes = 0;  ///< Of one multiprocessor.
  bool has_hopper_code = false;
};

cudaError_t describe(Device& device) {
  int ordinal = 0;
  cudaError_t status = cudaGetDevice(&ordinal);
  const auto ask = [&](int& value, cudaDeviceAttr attribute) {
    if (status == cudaSuccess) status = cudaDeviceGetAttribute(&value, attribute, ordinal);
  };
  ask(device.l2_bytes, cudaDevAttrL2CacheSize);
  ask(device.multiprocessors, cudaDevAttrMultiProcessorCount);
  ask(device.shared_bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  // Ask the code, not the GPU: older PTX has no wait in it, even when a new GPU runs it.
  cudaFuncAttributes compiled{};
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&compiled, tuned_kernel<true, false>);
  device.has_hopper_code = compiled.ptxVersion >= 90;
  return status;
}

/// Chooses the policy from the image's footprint and the size of the device.
cudaError_t launch(Job job, const Geometry& geometry, std::uint32_t blocks, CacheUse cache,
                   cudaStream_t stream) {
  Device device;
  if (const cudaError_t status = describe(device); status != cudaSuccess) return status;
  job.prefetching_blocks = kBlocksInFlight * device.multiprocessors;
  // Held for long, the hints cost 3% of the bandwidth, so only the end of a large image gets them.
  const std::uint32_t last_stretch = device.l2_bytes / kBlockBytes * 5 / 2;
  const bool is_large = blocks > last_stretch;
  job.first_hinting_block = cache == CacheUse::neutral ? blocks
                            : is_large                 ? blocks - last_stretch
                                                       : 0;

  cudaLaunchAttribute start_early{};
  start_early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  start_early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = blocks;
  config.blockDim = dim3(kLanes, kWarps);
  config.stream = stream;
  config.attrs = &start_early;
  config.numAttrs = device.has_hopper_code ? 1 : 0;

  const bool one_row = geometry.rows == 1;
  if (!is_large || !device.has_hopper_code || job.vector_tiles == 0) {
    return cudaLaunchKernelEx(
        &config, one_row ? tuned_kernel<true, false> : tuned_kernel<false, false>, job, geometry);
  }
  // Prefetches hide the latency, and more blocks would only scatter the requests. Unused shared
  // memory is the way to limit them; a block has its staging and a kilobyte for the system besides.
  constexpr int kOwnSharedBytes = kWarps * kTilePixels * 12 + 1024;
  config.dynamicSmemBytes =
      std::max(0, device.shared_bytes / kBlocksInFlight - kOwnSharedBytes) / 1024 * 1024;
  return cudaLaunchKernelEx(&config, one_row ? tuned_kernel<true, true> : tuned_kernel<false, true>,
                            job, geometry);
}

}  // namespace

cudaError_t rgb_to_gray(const float* rgb, std::size_t rgb_pitch, float* gray,
                        std::size_t gray_pitch, int width, int height, GrayWeights weights,
                        cudaStream_t stream, CacheUse cache) noexcept {
  if (width < 0 || height < 0) return cudaErrorInvalidValue;
  if (width == 0 || height == 0) return cudaSuccess;
  const std::size_t gray_row = sizeof(float) * width;
  const auto pointer_bits =
      reinterpret_cast<std::uintptr_t>(rgb) | reinterpret_cast<std::uintptr_t>(gray);
  if (rgb == nullptr || gray == nullptr || rgb_pitch < 3 * gray_row || gray_pitch < gray_row ||
      (pointer_bits | rgb_pitch | gray_pitch) % sizeof(float) != 0) {
    return cudaErrorInvalidValue;
  }

  // An image without padding is one long row, whatever its width.
  const bool one_row = height == 1 || (rgb_pitch == 3 * gray_row && gray_pitch == gray_row);
  const std::uint32_t rows = one_row ? 1 : height;
  const std::uint64_t row_pixels = static_cast<std::uint64_t>(width) * height / rows;
  const std::uint64_t tiles_per_row = (row_pixels + kTilePixels - 1) / kTilePixels;
  if (tiles_per_row * rows > UINT32_MAX - kWarps) return cudaErrorInvalidValue;
  const auto blocks = static_cast<std::uint32_t>((tiles_per_row * rows + kWarps - 1) / kWarps);

  const bool aligned = (pointer_bits | (one_row ? 0 : rgb_pitch | gray_pitch)) % 16 == 0;
  const auto vector_tiles = aligned ? static_cast<std::uint32_t>(row_pixels / kTilePixels) : 0;
  return launch({rgb, gray, weights, vector_tiles},
                {row_pixels, rgb_pitch / sizeof(float), gray_pitch / sizeof(float),
                 static_cast<std::uint32_t>(tiles_per_row), rows},
                blocks, cache, stream);
}

}  // namespace lumascope
