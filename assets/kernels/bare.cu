// A kernel as a course or a blog would give it. Lumascope works out how to launch it: copy this
// file, open it with `lumascope bare.cu`, and follow the advice beside the picture.

__global__ void gray(const uchar3* rgb, unsigned char* out, int width, int height) {
  const size_t x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const size_t i = y * width + x;
  if (x < width && y < height) out[i] = .299 * rgb[i].x + .587 * rgb[i].y + .114 * rgb[i].z;
}
