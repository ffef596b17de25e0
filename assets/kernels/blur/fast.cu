// A 3×3 box blur with no shared memory. A row is taken as one list of floats, in which a sample's
// neighbours are 3 to either side, so a warp's loads are contiguous and L1 serves the overlap.
// Each thread goes down several rows, and adds up each row's three samples only once.
//
//   lumascope --bench --reference reference.cpp --kernel fast.cu --size 4096

constexpr int kThreads = 128;
constexpr int kRows = 8;

__global__ void blur(const float* __restrict__ in, float* __restrict__ out, int samples,
                     int height) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= samples) return;
  const int left = i < 3 ? i : i - 3;
  const int right = i + 3 < samples ? i + 3 : i;
  const int top = blockIdx.y * kRows;

  // All the loads come before any store, so that they are under way together.
  float sums[kRows + 2];
#pragma unroll
  for (int j = 0; j < kRows + 2; ++j) {
    const float* row = in + static_cast<size_t>(min(max(top + j - 1, 0), height - 1)) * samples;
    sums[j] = row[left] + row[i] + row[right];
  }
#pragma unroll
  for (int j = 0; j < kRows; ++j) {
    if (top + j < height)
      out[static_cast<size_t>(top + j) * samples + i] =
          (sums[j] + sums[j + 1] + sums[j + 2]) * (1.0F / 9);
  }
}

extern "C" void solve(const float* in, float* out, int width, int height) {
  const dim3 grid((3 * width + kThreads - 1) / kThreads, (height + kRows - 1) / kRows);
  blur<<<grid, kThreads>>>(in, out, 3 * width, height);
}
