#include "backend/cuda_parts.hpp"
#include "cuda/ceilings.hpp"
#include "cuda/techniques.hpp"

namespace lumascope {
namespace {

GrayWeights library_weights(const Weights& weights) {
  const auto [red, green, blue] = weights.rounded();
  return {red, green, blue};
}

constexpr Named<CacheUse> kCacheUses[] = {{"keep_result", CacheUse::keep_result},
                                          {"neutral", CacheUse::neutral},
                                          {"hold_until_read", CacheUse::hold_until_read}};

Builtin library_kernel(const char* name, const char* summary, CacheUse cache, cudaStream_t stream) {
  const auto launch = [=](PixelView colour, PixelSpan gray, const Weights& weights) {
    check(to_gray({colour.data, colour.format, colour.pitch},
                  {gray.data, gray.format.type, gray.pitch},
                  {colour.size.width, colour.size.height}, library_weights(weights), stream, cache),
          name);
  };
  return {.name = name,
          .summary = summary,
          .launch = launch,
          .cache_policy = std::string(name_of(kCacheUses, cache))};
}

}  // namespace

std::vector<Builtin> cuda_builtins(const CudaQueue& queue) {
  cudaStream_t stream = queue.stream();
  const auto technique = [stream](const char* name, const char* summary, auto launch) {
    const auto checked = [=](PixelView rgb, PixelSpan gray, const Weights& weights) {
      check(launch({rgb.as<float, 3>(), gray.as<float, 1>(), library_weights(weights)}, stream),
            name);
    };
    return Builtin{name, summary, checked, Builtin::only_floats};
  };
  const auto read_only = [stream](PixelView input, PixelSpan output, const Weights& /*weights*/) {
    check(cuda::launch_read_only(input.data, bytes_to_read(input, output), output.data, stream),
          "read only");
  };
  const auto write_only = [stream](PixelView /*input*/, PixelSpan output, const Weights&) {
    check(cuda::launch_write_only(output.data, output.bytes(), stream), "write only");
  };
  const auto same_bytes = [stream](PixelView input, PixelSpan output, const Weights&) {
    check(cuda::launch_same_bytes(input.data, bytes_to_read(input, output), output.data,
                                  output.bytes(), stream),
          "copy");
  };
  std::vector<Builtin> builtins = {
      library_kernel("tuned", "whole-line loads, prefetching and an early start", kDefaultCacheUse,
                     stream),
      library_kernel("tuned-keep", "the same, with hints that cost the next kernel",
                     CacheUse::keep_result, stream),
      technique("smem", "contiguous loads, regrouped in shared memory", cuda::launch_smem),
      technique("gridstride", "a grid-stride loop over four pixels", cuda::launch_gridstride),
      technique("float3", "float3 loads, four pixels a grid apart", cuda::launch_float3),
      technique("float4", "three float4 loads and one store", cuda::launch_float4),
      technique("ldg", "float4 through the read-only cache", cuda::launch_ldg),
      technique("naive", "one pixel a thread", cuda::launch_naive),
      {.name = "read only", .launch = read_only, .role = Builtin::Role::read},
      {.name = "write only", .launch = write_only, .role = Builtin::Role::write},
      {.name = "copy", .launch = same_bytes, .role = Builtin::Role::same_bytes},
  };
  if (auto npp = npp_builtin(queue)) builtins.push_back(std::move(*npp));
  return builtins;
}

}  // namespace lumascope
