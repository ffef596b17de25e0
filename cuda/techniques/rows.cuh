#pragma once

// What the techniques have in common, so that each file holds only its own idea.

#include <cstdint>

#include "cuda/techniques.hpp"

namespace lumascope::cuda {

/// The job as a kernel sees it: blockIdx.y is the row, and a dense image is one long row.
struct Rows {
  const float* first_rgb;
  float* first_gray;
  GrayWeights weights;
  unsigned width;
  unsigned vector_width;  ///< The pixels of a row that 16-byte accesses can reach.
  unsigned rgb_stride;    ///< In floats.
  unsigned gray_stride;
  unsigned count;

  __device__ const float* rgb(unsigned x) const {
    return first_rgb + std::size_t{blockIdx.y} * rgb_stride + std::size_t{x} * 3;
  }
  __device__ float* gray(unsigned x) const {
    return first_gray + std::size_t{blockIdx.y} * gray_stride + x;
  }
  __device__ const float4* rgb4(unsigned x) const {
    return reinterpret_cast<const float4*>(rgb(x));
  }
  __device__ float4* gray4(unsigned x) const { return reinterpret_cast<float4*>(gray(x)); }

  __device__ float weigh(float r, float g, float b) const {
    return fmaf(weights.red, r, fmaf(weights.green, g, weights.blue * b));
  }
  /// Four pixels lie in three vectors as RGBR GBRG BRGB.
  __device__ float4 weigh(float4 a, float4 b, float4 c) const {
    return {weigh(a.x, a.y, a.z), weigh(a.w, b.x, b.y), weigh(b.z, b.w, c.x), weigh(c.y, c.z, c.w)};
  }

  /// Up to four pixels from x on, a float at a time: for where vectors do not fit.
  __device__ void convert_scalars(unsigned x) const {
#pragma unroll 1
    for (unsigned i = x; i < x + 4 && i < width; ++i) {
      *gray(i) = weigh(rgb(i)[0], rgb(i)[1], rgb(i)[2]);
    }
  }
};

inline Rows rows_of(const GrayJob& job) {
  const Size size = job.rgb.size;
  const bool dense = job.rgb.is_dense() && job.gray.is_dense();
  const auto width = static_cast<unsigned>(dense ? size.pixels() : size.width);
  const auto address_bits = reinterpret_cast<std::uintptr_t>(job.rgb.data) |
                            reinterpret_cast<std::uintptr_t>(job.gray.data) |
                            (dense ? 0 : job.rgb.pitch | job.gray.pitch);
  return {job.rgb.data,
          job.gray.data,
          job.weights,
          width,
          address_bits % 16 == 0 ? width / 4 * 4 : 0,
          static_cast<unsigned>(job.rgb.pitch / sizeof(float)),
          static_cast<unsigned>(job.gray.pitch / sizeof(float)),
          static_cast<unsigned>(dense ? 1 : size.height)};
}

/// Launches enough blocks of `threads` for each thread to take `pixels_per_thread`.
inline cudaError_t launch_rows(void (*kernel)(Rows), const GrayJob& job, unsigned threads,
                               unsigned pixels_per_thread, cudaStream_t stream) {
  const Rows rows = rows_of(job);
  const dim3 grid(ceil_div(rows.width, threads * pixels_per_thread), rows.count);
  kernel<<<grid, threads, 0, stream>>>(rows);
  return cudaGetLastError();
}

}  // namespace lumascope::cuda
