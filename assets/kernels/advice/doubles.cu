// In C++, 0.299 is a double, and so is all that is multiplied by it.
//
//   lumascope --bench --size 4096 --kernel doubles.cu --sweep ADVISED=0,1

#ifndef ADVISED
#define ADVISED 0
#endif

__device__ unsigned char weigh(const unsigned char* p) {
#if ADVISED
  return static_cast<unsigned char>(0.299F * p[0] + 0.587F * p[1] + 0.114F * p[2]);
#else
  return static_cast<unsigned char>(0.299 * p[0] + 0.587 * p[1] + 0.114 * p[2]);
#endif
}

__global__ void gray(const unsigned char* rgb, unsigned char* out, size_t pixels) {
  const size_t first = 16 * (static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x);
  if (first + 16 > pixels) {
    for (size_t i = first; i < pixels; ++i) out[i] = weigh(rgb + 3 * i);
    return;
  }
  const uint4* from = reinterpret_cast<const uint4*>(rgb + 3 * first);
  const uint4 loaded[3] = {from[0], from[1], from[2]};
  alignas(16) unsigned char result[16];
#pragma unroll
  for (int i = 0; i < 16; ++i)
    result[i] = weigh(reinterpret_cast<const unsigned char*>(loaded) + 3 * i);
  *reinterpret_cast<uint4*>(out + first) = *reinterpret_cast<const uint4*>(result);
}
