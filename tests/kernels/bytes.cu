#include "byte_flaws.hpp"

__global__ void bytes_kernel(const Input* rgb, unsigned char* gray, std::size_t pixels) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < pixels) gray[i] = convert_pixel(rgb, i, pixels);
}

extern "C" void solve(const Input* rgb, unsigned char* gray, int width, int height) {
  const std::size_t pixels = static_cast<std::size_t>(width) * height;
  bytes_kernel<<<(pixels + 255) / 256, 256>>>(rgb, gray, pixels);
}
