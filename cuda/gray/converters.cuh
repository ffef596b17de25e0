#pragma once

// The kernel's arithmetic. A converter weighs pixels and stores the results in two ways, which give
// the same values: `convert_lanes` takes what Layout::gather() gave the first `lanes` lanes, and
// `convert_pixel` takes a single pixel, of which a lane loads `kPixelsAtOnce` together.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <type_traits>

#include "lumascope/weighing.hpp"
#include "tile.cuh"

namespace lumascope::tuned {

/// Calls `use` with a value of the C++ type that stores such a sample.
#pragma nv_exec_check_disable
template <class Use>
__host__ __device__ __forceinline__ auto with_sample_type(SampleType type, const Use& use) {
  switch (type) {
    case SampleType::u8: return use(std::uint8_t{});
    case SampleType::u16: return use(std::uint16_t{});
    case SampleType::f16: return use(__half{});
    case SampleType::bf16: return use(__nv_bfloat16{});
    default: return use(float{});
  }
}

template <class Sample>
__device__ __forceinline__ Sample round_to(float value) {
  if constexpr (std::is_integral_v<Sample>) {
    // The conversion itself turns NaN and negative values into 0.
    return min(__float2uint_rn(value), (1U << 8 * sizeof(Sample)) - 1);
  } else {
    return static_cast<Sample>(value);
  }
}

/// Rounds neighbouring results, and stores them with one instruction as the `index`th such group.
template <class Sample, unsigned Count>
__device__ __forceinline__ void store_group(std::byte* gray, unsigned index,
                                            const Array<float, Count>& results,
                                            std::uint64_t policy) {
  Array<Sample, Count> samples;
  for (unsigned i = 0; i < Count; ++i) samples.items[i] = round_to<Sample>(results.items[i]);
  const auto words = bit_cast<Array<std::uint32_t, sizeof(samples) / 4>>(samples);
  ptx::store(gray + index * sizeof(samples), words.items, policy);
}

/// A weighted sum in float.
struct FloatWeights {
  float first, second, third;

  explicit FloatWeights(const detail::Weighing& weighing)
      : first(weighing.weights[0]), second(weighing.weights[1]), third(weighing.weights[2]) {}

  __device__ __forceinline__ float weigh(float a, float b, float c) const {
    return fmaf(first, a, fmaf(second, b, third * c));
  }

  template <class In>
  __device__ __forceinline__ auto weigh_lane(const typename In::Vectors& vectors) const {
    const auto samples =
        bit_cast<Array<typename In::Sample, In::kLanePixels * In::kLaneVectors>>(vectors);
    Array<float, In::kLanePixels> results;
    for (unsigned i = 0; i < In::kLanePixels; ++i) {
      results.items[i] = weigh(samples.items[In::index_of(i, 0)], samples.items[In::index_of(i, 1)],
                               samples.items[In::index_of(i, 2)]);
    }
    return results;
  }
};

/// Converts to the input's own type, so that a lane's results are exactly one vector.
template <class In>
struct ToSameType {
  using Sample = typename In::Sample;
  static constexpr unsigned kPixelsAtOnce = 4;
  FloatWeights weights;

  __device__ static constexpr unsigned gray_bytes() { return sizeof(Sample); }

  __device__ __forceinline__ void convert_lanes(const typename In::Vectors& vectors,
                                                std::byte* gray, unsigned lanes,
                                                std::uint64_t policy) const {
    const auto results = weights.weigh_lane<In>(vectors);
    if (threadIdx.x < lanes) store_group<Sample>(gray, threadIdx.x, results, policy);
  }

  __device__ __forceinline__ void convert_pixel(Sample a, Sample b, Sample c,
                                                std::byte* gray) const {
    *reinterpret_cast<Sample*>(gray) = round_to<Sample>(weights.weigh(a, b, c));
  }
};

/// Converts bytes to bytes in fixed point, without unpacking them.
template <class In>
struct ToBytes {
  static constexpr unsigned kPixelsAtOnce = 4;
  /// The weights are doubled, to 16 bits, which makes the result the third byte of the sum.
  std::uint32_t first_and_second;
  std::uint32_t third;

  explicit ToBytes(const detail::Weighing& weighing)
      : first_and_second(2U * weighing.fixed[0] | 2U * weighing.fixed[1] << 16),
        third(2U * weighing.fixed[2]) {}

  __device__ static constexpr unsigned gray_bytes() { return 1; }

  /// `pixel` has its samples in the three low bytes. The fourth byte meets a weight of zero.
  __device__ __forceinline__ std::uint32_t weigh(std::uint32_t pixel) const {
    constexpr std::uint32_t kHalfLevel = 1U << 15;
    return __dp2a_hi(third, pixel, __dp2a_lo(first_and_second, pixel, kHalfLevel));
  }

  /// Each hexadecimal digit of a __byte_perm() selector picks one of the eight bytes given.
  __device__ __forceinline__ static std::uint32_t pixel_of(const typename In::Vectors& vectors,
                                                           unsigned pixel) {
    const auto words = bit_cast<Array<std::uint32_t, 4 * In::kLaneVectors>>(vectors);
    const auto word = [&](int channel) { return words.items[In::index_of(pixel, channel) / 4]; };
    const unsigned byte = In::index_of(pixel, 0) % 4;
    if constexpr (In::kPlanar) {
      return __byte_perm(__byte_perm(word(0), word(1), 0x40 + 0x11 * byte), word(2),
                         0x410 + 0x100 * byte);
    } else {
      return byte == 0 ? word(0) : __byte_perm(word(0), word(2), 0x210 + 0x111 * byte);
    }
  }

  __device__ __forceinline__ void convert_lanes(const typename In::Vectors& vectors,
                                                std::byte* gray, unsigned lanes,
                                                std::uint64_t policy) const {
    const auto two_results = [&](unsigned pixel) {
      return __byte_perm(weigh(pixel_of(vectors, pixel)), weigh(pixel_of(vectors, pixel + 1)),
                         0x62);
    };
    std::uint32_t words[4];
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      words[i] = __byte_perm(two_results(4 * i), two_results(4 * i + 2), 0x5410);
    }
    if (threadIdx.x < lanes) ptx::store(gray + threadIdx.x * kVectorBytes, words, policy);
  }

  __device__ __forceinline__ void convert_pixel(std::uint32_t a, std::uint32_t b, std::uint32_t c,
                                                std::byte* gray) const {
    *gray = static_cast<std::byte>(weigh(a | b << 8 | c << 16) >> 16);
  }
};

/// Converts to a type that is chosen at run time, which spares compiling a kernel for each pair.
template <class In>
struct ToAnyType {
  static constexpr unsigned kPixelsAtOnce = 1;  ///< Its convert_pixel() is too long to repeat.
  FloatWeights weights;
  SampleType type;
  unsigned type_bytes;
  bool is_exact;  ///< Only convert_pixel() can be exact, so such a job is given no vectors.
  double scale;

  ToAnyType(const detail::Weighing& weighing, SampleType output)
      : weights(weighing),
        type(output),
        type_bytes(bytes_of(output)),
        is_exact(weighing.method == detail::Weighing::Method::exact),
        scale(weighing.scale) {}

  __device__ unsigned gray_bytes() const { return type_bytes; }

  __device__ __forceinline__ void convert_lanes(const typename In::Vectors& vectors,
                                                std::byte* gray, unsigned lanes,
                                                std::uint64_t policy) const {
    // In a wider type a lane's results are several vectors, so lanes take turns to store fours.
    constexpr unsigned kFours = In::kLanePixels / 4;
    auto fours = bit_cast<Array<uint4, kFours>>(weights.weigh_lane<In>(vectors));
    if constexpr (kFours > 1) redeal<Deal::blocked, Deal::striped>(fours);
    with_sample_type(type, [&](auto sample) {
#pragma unroll
      for (unsigned i = 0; i < kFours; ++i) {
        const unsigned index = vector_index<Deal::striped, kFours>(i);
        const auto results = bit_cast<Array<float, 4>>(fours.items[i]);
        if (index < lanes * kFours) store_group<decltype(sample)>(gray, index, results, policy);
      }
    });
  }

  __device__ __forceinline__ void convert_pixel(float a, float b, float c, std::byte* gray) const {
    const float result = is_exact ? scale * detail::sum_exactly(double{weights.first} * a,
                                                                double{weights.second} * b,
                                                                double{weights.third} * c)
                                  : weights.weigh(a, b, c);
    with_sample_type(type, [&](auto sample) {
      using Sample = decltype(sample);
      *reinterpret_cast<Sample*>(gray) = round_to<Sample>(result);
    });
  }
};

}  // namespace lumascope::tuned
