// A Sobel filter in two steps. Each row gives a difference and a weighted sum of three pixels, and
// three rows of those give a result. A thread goes down several rows, so it works out each only
// once.
//
//   lumascope --bench --reference reference.cpp --kernel fast.cu --size 4096

constexpr int kThreads = 128;
constexpr int kRows = 8;

__global__ void sobel(const float* __restrict__ in, float* __restrict__ out, int width,
                      int height) {
  const int x = blockIdx.x * kThreads + threadIdx.x;
  if (x >= width) return;
  const int left = max(x - 1, 0);
  const int right = min(x + 1, width - 1);
  const int top = blockIdx.y * kRows;

  // All the loads come before any store, so that they are under way together.
  float differences[kRows + 2];
  float sums[kRows + 2];
#pragma unroll
  for (int j = 0; j < kRows + 2; ++j) {
    const float* row = in + static_cast<size_t>(min(max(top + j - 1, 0), height - 1)) * width;
    differences[j] = row[right] - row[left];
    sums[j] = row[left] + 2 * row[x] + row[right];
  }
#pragma unroll
  for (int j = 0; j < kRows; ++j) {
    const float across = differences[j] + 2 * differences[j + 1] + differences[j + 2];
    const float down = sums[j + 2] - sums[j];
    if (top + j < height)
      out[static_cast<size_t>(top + j) * width + x] = sqrtf(across * across + down * down);
  }
}

extern "C" void solve(const float* in, float* out, int width, int height) {
  const dim3 grid((width + kThreads - 1) / kThreads, (height + kRows - 1) / kRows);
  sobel<<<grid, kThreads>>>(in, out, width, height);
}
