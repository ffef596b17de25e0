// Lets race.py call the library, and a plain kernel to compare it with, through ctypes.

#include "lumascope/gray.hpp"

namespace {

constexpr unsigned kThreads = 128;

/// What the best GPU MODE submissions do: three 16-byte loads and one store a thread, and no hints.
__global__ void plain_kernel(const float4* rgb, float4* gray, std::size_t fours) {
  const std::size_t i = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i >= fours) return;
  const auto weigh = [](float r, float g, float b) {
    return 0.2989F * r + 0.587F * g + 0.114F * b;
  };
  const float4 a = rgb[3 * i];
  const float4 b = rgb[3 * i + 1];
  const float4 c = rgb[3 * i + 2];
  gray[i] = {weigh(a.x, a.y, a.z), weigh(a.w, b.x, b.y), weigh(b.z, b.w, c.x),
             weigh(c.y, c.z, c.w)};
}

}  // namespace

/// For float RGB with an even side.
extern "C" int plain(const float4* rgb, float4* gray, int side) {
  const std::size_t fours = static_cast<std::size_t>(side) * side / 4;
  plain_kernel<<<(fours + kThreads - 1) / kThreads, kThreads>>>(rgb, gray, fours);
  return cudaGetLastError();
}

extern "C" int tuned(const void* rgb, void* gray, int side, lumascope::ChannelOrder order,
                     lumascope::SampleType type, int planar, lumascope::CacheUse cache) {
  const lumascope::PixelFormat format{order, type, planar != 0};
  const std::size_t width = side;
  return lumascope::to_gray({rgb, format, width * format.step_bytes()},
                            {gray, type, width * format.sample_bytes()}, {side, side}, {}, nullptr,
                            cache);
}
