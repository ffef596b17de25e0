#include "cuda/generate.hpp"

#include "core/pattern_pixels.hpp"

namespace lumascope::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kPixelsPerThread = 4;

dim3 grid_for(Size size) {
  return {ceil_div<unsigned>(size.width, kThreads * kPixelsPerThread),
          static_cast<unsigned>(size.height)};
}

template <class Visit>
__device__ __forceinline__ void for_own_pixels(Size size, Visit visit) {
  Point at{static_cast<int>(blockIdx.x * kThreads * kPixelsPerThread + threadIdx.x),
           static_cast<int>(blockIdx.y)};
  for (int i = 0; i < kPixelsPerThread && at.x < size.width; ++i, at.x += kThreads) visit(at);
}

template <Pattern Kind>
__global__ void pattern_kernel(PatternSpec spec, RgbSpan rgb) {
  for_own_pixels(rgb.size, [&](Point at) {
    const Rgb colour = pattern_pixel<Kind>(spec, at, rgb.size);
    *reinterpret_cast<float3*>(rgb.at(at)) = {colour.r, colour.g, colour.b};
  });
}

__global__ void fill_kernel(GraySpan floats, std::uint32_t bits) {
  for_own_pixels(floats.size, [&](Point at) { *floats.at(at) = __uint_as_float(bits); });
}

}  // namespace

cudaError_t launch_pattern(const PatternSpec& spec, RgbSpan rgb, cudaStream_t stream) {
  with_pattern(spec.pattern, [&]<Pattern Kind>() {
    pattern_kernel<Kind><<<grid_for(rgb.size), kThreads, 0, stream>>>(spec, rgb);
  });
  return cudaGetLastError();
}

cudaError_t launch_fill(GraySpan floats, std::uint32_t bits, cudaStream_t stream) {
  fill_kernel<<<grid_for(floats.size), kThreads, 0, stream>>>(floats, bits);
  return cudaGetLastError();
}

}  // namespace lumascope::cuda
