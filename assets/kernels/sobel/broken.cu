// A Sobel filter that takes the world beyond the image to be black, and so finds an edge all the
// way round. The reference repeats the nearest pixel there.
//
//   lumascope --check --reference reference.cpp --kernel broken.cu

__device__ float pixel_at(const float* image, int x, int y, int width, int height) {
  if (x < 0 || x >= width || y < 0 || y >= height) return 0;
  return image[static_cast<size_t>(y) * width + x];
}

__global__ void sobel(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float across = 0;
  float down = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const float value = pixel_at(in, x + dx, y + dy, width, height);
      across += value * static_cast<float>(dy == 0 ? 2 * dx : dx);
      down += value * static_cast<float>(dx == 0 ? 2 * dy : dy);
    }
  }
  out[static_cast<size_t>(y) * width + x] = sqrtf(across * across + down * down);
}
