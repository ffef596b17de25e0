// The tuned kernel. Memory sets its speed, so it does three things beyond moving whole lines:
// it starts before the previous kernel has ended, it has its first loads in L2 by then, and it
// tells L2 to give up input before output. docs/performance.md has what each is worth.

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
  for (unsigned i = 0, x = threadIdx.x; i < 4; ++i, x += kLanes) {
    if (x < pixels) results[i] = weigh(job.weights, rgb[3 * x], rgb[3 * x + 1], rgb[3 * x + 2]);
  }
  for (unsigned i = 0, x = threadIdx.x; i < 4; ++i, x += kLanes) {
    if (x < pixels) gray[x] = results[i];
  }
}

template <bool OneRow>
__global__ void __launch_bounds__(kLanes* kWarps) tuned_kernel(Job job, Geometry geometry) {
  ptx::allow_next_launch();
  const std::uint32_t index = blockIdx.x * kWarps + threadIdx.y;
  const std::uint32_t row = OneRow ? 0 : index / geometry.tiles_per_row;
  const std::uint32_t tile = index - row * geometry.tiles_per_row;
  if (!OneRow && row >= geometry.rows) return;

  const std::uint64_t x = std::uint64_t{tile} * kTilePixels;
  const float* rgb = job.rgb + row * geometry.rgb_stride + 3 * x;
  float* gray = job.gray + row * geometry.gray_stride + x;
  if (tile < job.vector_tiles) {
    convert_vectors(job, rgb, gray);
  } else {
    convert_scalars(job, rgb, gray, static_cast<std::int64_t>(geometry.width - x));
  }
}

/// Chooses which blocks prefetch and which give cache hints, from the size of the device.
cudaError_t choose_policy(Job& job, std::uint32_t blocks, CacheUse cache) {
  int device = 0;
  int l2_bytes = 0;
  int multiprocessors = 0;
  cudaError_t status = cudaGetDevice(&device);
  if (status == cudaSuccess) {
    status = cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, device);
  }
  if (status == cudaSuccess) {
    status = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  }
  // Half a wave: more would take bandwidth from the kernel that is still running.
  job.prefetching_blocks = 8 * multiprocessors;
  // Held for long, the hints cost 3% of the bandwidth, so only the end of a large image gets them.
  const std::uint32_t hinting = cache == CacheUse::neutral ? 0 : l2_bytes / kBlockBytes * 5 / 2;
  job.first_hinting_block = blocks > hinting ? blocks - hinting : 0;
  return status;
}

cudaError_t launch(const Job& job, const Geometry& geometry, std::uint32_t blocks,
                   cudaStream_t stream) {
  const auto kernel = geometry.rows == 1 ? tuned_kernel<true> : tuned_kernel<false>;
  cudaFuncAttributes compiled{};
  if (const auto status = cudaFuncGetAttributes(&compiled, kernel); status != cudaSuccess) {
    return status;
  }
  cudaLaunchAttribute start_early{};
  start_early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  start_early.val.programmaticStreamSerializationAllowed = 1;

  cudaLaunchConfig_t config{};
  config.gridDim = blocks;
  config.blockDim = dim3(kLanes, kWarps);
  config.stream = stream;
  config.attrs = &start_early;
  // Ask the code, not the GPU: older PTX has no wait in it, even when a new GPU runs it.
  config.numAttrs = compiled.ptxVersion >= 90 ? 1 : 0;
  return cudaLaunchKernelEx(&config, kernel, job, geometry);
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
  Job job{rgb, gray, weights, aligned ? static_cast<std::uint32_t>(row_pixels / kTilePixels) : 0};
  if (const auto status = choose_policy(job, blocks, cache); status != cudaSuccess) return status;
  return launch(job,
                {row_pixels, rgb_pitch / sizeof(float), gray_pitch / sizeof(float),
                 static_cast<std::uint32_t>(tiles_per_row), rows},
                blocks, stream);
}

}  // namespace lumascope
