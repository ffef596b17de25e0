#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace lumascope {

/// Y = red R + green G + blue B.
struct GrayWeights {
  float red = 0.2989F;
  float green = 0.5870F;
  float blue = 0.1140F;
};

enum class CacheUse {
  /// Ask L2 to keep the result in preference to the input. This is the fastest. The lines keep
  /// their priority after the launch, which leaves later kernels a little less cache until other
  /// such lines replace them or cudaCtxResetPersistingL2Cache() is called.
  keep_result,
  /// Give no cache hints.
  neutral,
};

/// Converts interleaved float RGB to float gray on the current device.
///
/// `rgb` and `gray` are device pointers aligned to a float, and must not overlap. Pitches are in
/// bytes, multiples of 4, and at least a row long. No byte outside the rows is read or written.
/// Pointers and pitches that are multiples of 16 are fastest. For inputs in [0, 1] and weights that
/// are not negative, the result is within 4 ULP of exact.
///
/// The call only enqueues one kernel, in ordinary order on `stream`. It neither allocates nor
/// synchronises, so a CUDA graph can capture it. It returns cudaErrorInvalidValue for a bad
/// pointer, pitch or size, or else the status of the launch. An empty image succeeds.
[[nodiscard]] cudaError_t rgb_to_gray(const float* rgb, std::size_t rgb_pitch, float* gray,
                                      std::size_t gray_pitch, int width, int height,
                                      GrayWeights weights = {}, cudaStream_t stream = nullptr,
                                      CacheUse cache = CacheUse::keep_result) noexcept;

}  // namespace lumascope
