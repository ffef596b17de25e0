#include "mistakes.hpp"

__global__ void mistaken_kernel(Call call) {
  const std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < call.count) run_thread(call, i);
}

extern "C" void solve(const IN* rgb, OUT* gray, int width, int height) {
  const Call call = call_for(rgb, gray, width, height);
  mistaken_kernel<<<(call.count + 255) / 256, 256>>>(call);
}
