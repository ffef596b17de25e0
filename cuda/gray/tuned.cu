// The library's entry points: they choose an instance of the kernel, and launch it.

#include <cstdint>
#include <type_traits>

#include "batch.hpp"
#include "converters.cuh"
#include "kernel.cuh"
#include "launch_plan.hpp"
#include "lumascope/gray.hpp"
#include "lumascope/weighing.hpp"

namespace lumascope {
namespace tuned {
namespace {

using Method = detail::Weighing::Method;

/// One call of to_gray(), checked.
struct Request {
  Batch batch;
  PixelFormat format;
  SampleType gray_type;
  detail::Weighing weighing;
  CacheUse cache;
  cudaStream_t stream;
};

template <class In, class Converter, bool OneRow = false>
cudaError_t launch(const Request& request, const Converter& converter) {
  const Batch& batch = request.batch;
  const std::uint64_t tiles_per_row = (batch.width + In::kTilePixels - 1) / In::kTilePixels;
  const std::uint64_t tiles = tiles_per_row * batch.height * batch.images;
  if (tiles > UINT32_MAX - kWarps) return cudaErrorInvalidValue;
  const Geometry geometry{batch.plane_pitch,
                          batch.steps_of(batch.colour_pitches),
                          batch.steps_of(batch.gray_pitches),
                          Divisor(tiles_per_row),
                          Divisor(batch.height),
                          static_cast<std::uint32_t>(tiles_per_row),
                          static_cast<std::uint32_t>(tiles),
                          batch.width};

  const bool aligned =
      (batch.colour_address_bits() | batch.gray_address_bits()) % kVectorBytes == 0;
  const bool has_vectors = aligned && request.weighing.method != Method::exact;
  const FirstRow first{batch.colour, batch.gray,
                       has_vectors ? batch.width - batch.width % In::kLanePixels : 0};

  const auto kernel = gray_kernel<In, Converter, OneRow>;
  thread_local Device device;
  const cudaError_t status = describe_device(reinterpret_cast<const void*>(kernel), device);
  if (status != cudaSuccess) return status;
  constexpr unsigned kBlockPixels = kWarps * In::kTilePixels;
  const Work work{(geometry.tiles + kWarps - 1) / kWarps,
                  kBlockPixels * In::kPlanes * In::kStepBytes,
                  kBlockPixels * bytes_of(request.gray_type), In::kPlanar, has_vectors};
  const LaunchPlan plan = plan_launch(device, work, request.cache);

  cudaLaunchAttribute start_early{};
  start_early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  start_early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = work.blocks;
  config.blockDim = dim3(kLanes, kWarps);
  config.dynamicSmemBytes = plan.unused_shared_bytes;
  config.stream = request.stream;
  config.attrs = &start_early;
  config.numAttrs = device.has_hopper_code ? 1 : 0;
  return cudaLaunchKernelEx(&config, kernel, first, plan.cache, converter, geometry);
}

/// For the conversions that must be fastest, a single row has a kernel that skips finding rows.
template <class In, class Converter>
cudaError_t choose_rows(const Request& request, const Converter& converter) {
  const bool one_row = request.batch.height == 1 && request.batch.images == 1;
  return one_row ? launch<In, Converter, true>(request, converter) : launch<In>(request, converter);
}

template <class In>
cudaError_t choose_converter(const Request& request) {
  const detail::Weighing& weighing = request.weighing;
  if constexpr (std::is_same_v<typename In::Sample, std::uint8_t>) {
    if (weighing.method == Method::fixed_point) {
      return choose_rows<In>(request, ToBytes<In>(weighing));
    }
  } else if (weighing.method == Method::floats && request.gray_type == request.format.type) {
    return choose_rows<In>(request, ToSameType<In>{FloatWeights(weighing)});
  }
  return launch<In>(request, ToAnyType<In>(weighing, request.gray_type));
}

cudaError_t choose_layout(const Request& request) {
  return with_sample_type(request.format.type, [&](auto sample) {
    using Sample = decltype(sample);
    if (request.format.planar) return choose_converter<Layout<Sample, 1>>(request);
    if (request.format.has_alpha()) return choose_converter<Layout<Sample, 4>>(request);
    return choose_converter<Layout<Sample, 3>>(request);
  });
}

}  // namespace
}  // namespace tuned

cudaError_t to_gray(const ColourImages& colour, const GrayImages& gray, BatchSize size,
                    GrayWeights weights, cudaStream_t stream, CacheUse cache) noexcept {
  if (!tuned::is_colour_to_gray(colour.format, gray.type)) return cudaErrorInvalidValue;
  if (size.width < 0 || size.height < 0 || size.images < 0) return cudaErrorInvalidValue;
  if (size.width == 0 || size.height == 0 || size.images == 0) return cudaSuccess;
  const auto batch = tuned::describe_batch(colour, gray, size);
  if (!batch) return cudaErrorInvalidValue;
  const auto weighing =
      detail::choose_weighing(colour.format, gray.type, {weights.red, weights.green, weights.blue});
  return tuned::choose_layout({*batch, colour.format, gray.type, weighing, cache, stream});
}

cudaError_t rgb_to_gray(const float* rgb, std::size_t rgb_pitch, float* gray,
                        std::size_t gray_pitch, int width, int height, GrayWeights weights,
                        cudaStream_t stream, CacheUse cache) noexcept {
  return to_gray({rgb, {ChannelOrder::rgb, SampleType::f32}, rgb_pitch},
                 {gray, SampleType::f32, gray_pitch}, {width, height}, weights, stream, cache);
}

}  // namespace lumascope
