#include "backend/cuda_builtins.hpp"

#include "backend/cuda_check.hpp"
#include "cuda/techniques.hpp"

namespace lumascope {
namespace {

cudaError_t launch_tuned(const cuda::GrayJob& job, cudaStream_t stream) {
  return rgb_to_gray(job.rgb.data, job.rgb.pitch, job.gray.data, job.gray.pitch, job.rgb.size.width,
                     job.rgb.size.height, job.weights, stream);
}

}  // namespace

std::vector<Builtin> cuda_builtins(int ordinal, cudaStream_t stream) {
  const auto builtin = [stream](const char* name, const char* summary, auto launch,
                                Builtin::Role role = Builtin::Role::convert) {
    return Builtin{name, summary,
                   [=](RgbView rgb, GraySpan gray, const Weights& weights) {
                     const auto [red, green, blue] = weights.rounded();
                     check(launch({rgb, gray, {red, green, blue}}, stream), name);
                   },
                   role};
  };
  std::vector<Builtin> builtins = {
      builtin("tuned", "whole-line loads, cache hints and an early start", launch_tuned),
      builtin("smem", "contiguous loads, regrouped in shared memory", cuda::launch_smem),
      builtin("gridstride", "a grid-stride loop over four pixels", cuda::launch_gridstride),
      builtin("float3", "float3 loads, four pixels a grid apart", cuda::launch_float3),
      builtin("float4", "three float4 loads and one store", cuda::launch_float4),
      builtin("ldg", "float4 through the read-only cache", cuda::launch_ldg),
      builtin("naive", "one pixel a thread", cuda::launch_naive),
      builtin("read only", "", cuda::launch_read_only, Builtin::Role::read),
      builtin("write only", "", cuda::launch_write_only, Builtin::Role::write),
  };
  if (auto npp = npp_builtin(ordinal, stream)) builtins.push_back(std::move(*npp));
  return builtins;
}

}  // namespace lumascope
