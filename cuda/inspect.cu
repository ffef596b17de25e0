#include "cuda/inspect.hpp"

#include <algorithm>

#include "core/fingerprint.hpp"

namespace lumascope::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kBlocksPerMultiprocessor = 8;
constexpr int kPixelsPerThread = 4;
constexpr int kTilePixels = kThreads * kPixelsPerThread;

/// The sum of every thread's tally, in thread 0.
__device__ Tally merge_block(Tally mine) {
  alignas(Tally) __shared__ std::byte storage[kThreads * sizeof(Tally)];
  auto* tallies = reinterpret_cast<Tally*>(storage);
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) tallies[threadIdx.x] = mine;
    __syncthreads();
    if (threadIdx.x < half) mine.merge(tallies[threadIdx.x + half]);
  }
  return mine;
}

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    inspect_kernel(InspectionJob job, InspectionScratch* scratch) {
  __shared__ std::uint32_t histogram[kHistogramBins];
  if (threadIdx.x < kHistogramBins) histogram[threadIdx.x] = 0;
  __syncthreads();

  const Size size = job.gray.size;
  const int tiles_per_row = ceil_div(size.width, kTilePixels);
  Tally tally;
  for (int tile = blockIdx.x; tile < tiles_per_row * size.height; tile += gridDim.x) {
    const int y = tile / tiles_per_row;
    const int first = (tile - y * tiles_per_row) * kTilePixels + threadIdx.x;
    float rgb[kPixelsPerThread][3];
    float gray[kPixelsPerThread];
#pragma unroll
    for (int i = 0; i < kPixelsPerThread; ++i) {
      const Point at{min(first + i * kThreads, size.width - 1), y};
      for (int channel = 0; channel < 3; ++channel) rgb[i][channel] = job.rgb.at(at)[channel];
      gray[i] = *job.gray.at(at);
    }
#pragma unroll
    for (int i = 0; i < kPixelsPerThread; ++i) {
      const Point at{first + i * kThreads, y};
      if (at.x >= size.width) break;
      const int bin = tally.add(job, at, rgb[i], gray[i]);
      if (bin != Tally::kNoBin) atomicAdd(&histogram[bin], 1);
    }
  }

  tally = merge_block(tally);
  if (threadIdx.x == 0) scratch->blocks[blockIdx.x] = tally;
  if (threadIdx.x < kHistogramBins) {
    atomicAdd(&scratch->histogram[threadIdx.x], histogram[threadIdx.x]);
  }
}

__global__ void gather_kernel(InspectionScratch* scratch, unsigned blocks, Inspection* result) {
  Tally tally;
  for (unsigned i = threadIdx.x; i < blocks; i += kThreads) tally.merge(scratch->blocks[i]);
  tally = merge_block(tally);
  if (threadIdx.x == 0) static_cast<Tally&>(*result) = tally;
  if (threadIdx.x < kHistogramBins) {
    result->histogram[threadIdx.x] = scratch->histogram[threadIdx.x];
    scratch->histogram[threadIdx.x] = 0;
  }
}

__global__ void fingerprint_kernel(const std::uint32_t* words, std::size_t count,
                                   unsigned long long* sum) {
  unsigned long long mine = 0;
  for (std::size_t i = blockIdx.x * kThreads + threadIdx.x; i < count; i += gridDim.x * kThreads) {
    mine += word_fingerprint(i, words[i]);
  }
  for (int lanes = 16; lanes > 0; lanes /= 2) mine += __shfl_down_sync(~0U, mine, lanes);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, mine);
}

}  // namespace

cudaError_t launch_inspection(const InspectionJob& job, int multiprocessors,
                              InspectionScratch* scratch, Inspection* result, cudaStream_t stream) {
  const int tiles = ceil_div(job.gray.size.width, kTilePixels) * job.gray.size.height;
  const int blocks =
      std::min({tiles, multiprocessors * kBlocksPerMultiprocessor, InspectionScratch::kMaxBlocks});
  inspect_kernel<<<blocks, kThreads, 0, stream>>>(job, scratch);
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) return status;
  gather_kernel<<<1, kThreads, 0, stream>>>(scratch, blocks, result);
  return cudaGetLastError();
}

cudaError_t launch_fingerprint(const std::uint32_t* words, std::size_t count, std::uint64_t* sum,
                               cudaStream_t stream) {
  const auto blocks = std::min<std::size_t>(ceil_div<std::size_t>(count, kThreads), 4096);
  fingerprint_kernel<<<blocks, kThreads, 0, stream>>>(words, count,
                                                      reinterpret_cast<unsigned long long*>(sum));
  return cudaGetLastError();
}

}  // namespace lumascope::cuda
