// A blur whose picture looks right, and is wrong along the seams between its tiles. Watch the error
// view while you mend it and save.
//
//   lumascope --reference reference.cpp --kernel broken.cu --view error
//
// lumascope: --block 16x16

constexpr int kTile = 16;
// The tile needs a halo of 1: the ring of pixels around it, which its outer threads read.
constexpr int kHalo = 0;
constexpr int kSide = kTile + 2 * kHalo;

__device__ int within(int value, int count) {
  return min(max(value, 0), count - 1);
}

__global__ void blur(const float3* in, float3* out, int width, int height) {
  __shared__ float3 tile[kSide][kSide];
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  const int column = threadIdx.x, row = threadIdx.y;
  for (int j = row; j < kSide; j += kTile) {
    const size_t source_row = within(top + j - kHalo, height);
    for (int i = column; i < kSide; i += kTile)
      tile[j][i] = in[source_row * width + within(left + i - kHalo, width)];
  }
  __syncthreads();

  const int x = left + column, y = top + row;
  if (x >= width || y >= height) return;
  float3 sum{};
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const float3 pixel =
          tile[within(row + kHalo + dy, kSide)][within(column + kHalo + dx, kSide)];
      sum = {sum.x + pixel.x, sum.y + pixel.y, sum.z + pixel.z};
    }
  }
  out[static_cast<size_t>(y) * width + x] = {sum.x / 9, sum.y / 9, sum.z / 9};
}
