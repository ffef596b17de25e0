// Copy this file, open it with `lumascope --kernel starter.cu`, and edit: each save shows the new
// picture, verdict and GB/s. `lumascope --check --kernel starter.cu` tries the awkward sizes.

#include <cstddef>

constexpr int kThreads = 128;

__device__ float weigh(float r, float g, float b) {
  return 0.2989F * r + 0.5870F * g + 0.1140F * b;
}

__global__ void to_gray(const float* __restrict__ rgb, float* __restrict__ gray, size_t pixels) {
  // Offsets are 64-bit: three floats a pixel overflow an int at 26,755 × 26,755.
  const size_t first = (size_t{blockIdx.x} * kThreads + threadIdx.x) * 4;
  if (first + 4 <= pixels) {
    // Four pixels are three 16-byte loads, RGBR GBRG BRGB, and one 16-byte store.
    const auto* from = reinterpret_cast<const float4*>(rgb + 3 * first);
    const float4 a = from[0];
    const float4 b = from[1];
    const float4 c = from[2];
    *reinterpret_cast<float4*>(gray + first) = {weigh(a.x, a.y, a.z), weigh(a.w, b.x, b.y),
                                                weigh(b.z, b.w, c.x), weigh(c.y, c.z, c.w)};
    return;
  }
  // Up to three pixels are left over.
  for (size_t i = first; i < pixels; ++i)
    gray[i] = weigh(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
}

// Both pointers are dense device memory, aligned to 256 bytes. Launch on any stream, and return
// without waiting: Lumascope times all work up to its end.
extern "C" void solve(const float* rgb, float* gray, int width, int height) {
  const size_t pixels = static_cast<size_t>(width) * height;
  const auto blocks = static_cast<unsigned>((pixels + 4 * kThreads - 1) / (4 * kThreads));
  to_gray<<<blocks, kThreads>>>(rgb, gray, pixels);
}
