#include "cuda/inspect.hpp"

#include <algorithm>

namespace lumascope::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kBlocksPerMultiprocessor = 8;
constexpr int kPixelsPerThread = 4;
constexpr int kTilePixels = kThreads * kPixelsPerThread;

/// The sum of every thread's totals, in thread 0.
__device__ PixelTotals merge_block(PixelTotals mine) {
  alignas(PixelTotals) __shared__ std::byte storage[kThreads * sizeof(PixelTotals)];
  auto* of_thread = reinterpret_cast<PixelTotals*>(storage);
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) of_thread[threadIdx.x] = mine;
    __syncthreads();
    if (threadIdx.x < half) mine.merge(of_thread[threadIdx.x + half]);
  }
  return mine;
}

template <bool Floats>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    inspect_kernel(InspectionJob job, InspectionScratch* scratch) {
  if (Floats) job.assume_floats();
  __shared__ std::uint32_t histogram[kHistogramBins];
  if (threadIdx.x < kHistogramBins) histogram[threadIdx.x] = 0;
  __syncthreads();

  const Size size = job.output.size;
  const int tiles_per_row = ceil_div(size.width, kTilePixels);
  PixelTotals totals;
  for (int tile = blockIdx.x; tile < tiles_per_row * size.height; tile += gridDim.x) {
    const int y = tile / tiles_per_row;
    const int first = (tile - y * tiles_per_row) * kTilePixels + threadIdx.x;
    // Floats are loaded all at once, so that no load waits for the arithmetic on another. For the
    // other formats, that many copies of the code would not fit the registers.
    constexpr int kAtOnce = Floats ? kPixelsPerThread : 1;
#pragma unroll 1
    for (int done = 0; done < kPixelsPerThread; done += kAtOnce) {
      const int x = first + done * kThreads;
      PixelBits input[kAtOnce];
      std::uint32_t output[kAtOnce];
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) {
        const Point at{min(x + i * kThreads, size.width - 1), y};
        input[i] = load_pixel(job.input, at);
        output[i] = load_bits(job.output.at(at), job.output.format.sample_bytes());
      }
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) {
        const Point at{x + i * kThreads, y};
        if (at.x >= size.width) break;
        const int bin = totals.add(job, at, input[i], output[i]);
        if (bin != PixelTotals::kNoBin) atomicAdd(&histogram[bin], 1);
      }
    }
  }

  totals = merge_block(totals);
  if (threadIdx.x == 0) scratch->blocks[blockIdx.x] = totals;
  if (threadIdx.x < kHistogramBins) {
    atomicAdd(&scratch->histogram[threadIdx.x], histogram[threadIdx.x]);
  }
}

__global__ void gather_kernel(InspectionScratch* scratch, unsigned blocks, Inspection* result) {
  PixelTotals totals;
  for (unsigned i = threadIdx.x; i < blocks; i += kThreads) totals.merge(scratch->blocks[i]);
  totals = merge_block(totals);
  if (threadIdx.x == 0) static_cast<PixelTotals&>(*result) = totals;
  if (threadIdx.x < kHistogramBins) {
    result->histogram[threadIdx.x] = scratch->histogram[threadIdx.x];
    scratch->histogram[threadIdx.x] = 0;
  }
}

}  // namespace

cudaError_t launch_inspection(const InspectionJob& job, int multiprocessors,
                              InspectionScratch* scratch, Inspection* result, cudaStream_t stream) {
  const int tiles = ceil_div(job.output.size.width, kTilePixels) * job.output.size.height;
  const int blocks =
      std::min({tiles, multiprocessors * kBlocksPerMultiprocessor, InspectionScratch::kMaxBlocks});
  const auto kernel = job.has_floats() ? inspect_kernel<true> : inspect_kernel<false>;
  kernel<<<blocks, kThreads, 0, stream>>>(job, scratch);
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) return status;
  gather_kernel<<<1, kThreads, 0, stream>>>(scratch, blocks, result);
  return cudaGetLastError();
}

}  // namespace lumascope::cuda
