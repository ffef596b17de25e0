#include <cstdio>
#include <lumascope/gray.hpp>

int main() {
  if (lumascope::rgb_to_gray(nullptr, 12, nullptr, 4, 1, 1) != cudaErrorInvalidValue) return 1;
  void* memory = nullptr;
  if (cudaMallocHost(&memory, 4 * sizeof(float)) != cudaSuccess) {
    std::puts("no GPU: only the argument checks were run");
    return 0;
  }
  auto* pixel = static_cast<float*>(memory);
  pixel[0] = pixel[2] = 0;
  pixel[1] = 1;
  const bool right = lumascope::rgb_to_gray(pixel, 12, pixel + 3, 4, 1, 1) == cudaSuccess &&
                     cudaDeviceSynchronize() == cudaSuccess && pixel[3] == 0.5870F;
  std::puts(right ? "right" : "wrong");
  return right ? 0 : 1;
}
