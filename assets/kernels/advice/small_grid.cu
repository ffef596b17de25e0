// A loop over the grid is right with any number of blocks, but a few leave most of the GPU idle.
//
//   lumascope --bench --size 4096 --kernel small_grid.cu --sweep ADVISED=0,1

#ifndef ADVISED
#define ADVISED 0
#endif

__global__ void gray(const float* rgb, float* out, size_t pixels) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < pixels; i += gridDim.x * blockDim.x)
    out[i] = 0.2989F * rgb[3 * i] + 0.5870F * rgb[3 * i + 1] + 0.1140F * rgb[3 * i + 2];
}

extern "C" void solve(const float* rgb, float* out, int width, int height) {
  gray<<<ADVISED ? 8192 : 32, 256>>>(rgb, out, static_cast<size_t>(width) * height);
}
