// Every format is converted eight pixels at a time: a weigher turns them into eight 32-bit results,
// and as many of those as fill a vector are narrowed to the output's type and stored together.

#include "backend/simd/avx2.hpp"

#include <immintrin.h>

#include "backend/simd/samples.hpp"

#define LUMASCOPE_AVX2_F16C gnu::target("avx2,fma,f16c")

namespace lumascope::simd::avx2 {
namespace {

[[LUMASCOPE_AVX2_F16C]] __m128i load_16_bytes(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}

[[LUMASCOPE_AVX2_F16C]] __m256i widen_8_bytes(const void* from) {
  return _mm256_cvtepu8_epi32(_mm_loadl_epi64(static_cast<const __m128i*>(from)));
}

/// Eight neighbouring samples, as floats.
template <class Sample>
[[LUMASCOPE_AVX2_F16C]] __m256 load(const Sample* from) {
  if constexpr (std::is_same_v<Sample, std::uint8_t>) {
    return _mm256_cvtepi32_ps(widen_8_bytes(from));
  } else if constexpr (std::is_same_v<Sample, std::uint16_t>) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(load_16_bytes(from)));
  } else if constexpr (std::is_same_v<Sample, Half>) {
    return _mm256_cvtph_ps(load_16_bytes(from));
  } else if constexpr (std::is_same_v<Sample, Bfloat16>) {
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtepu16_epi32(load_16_bytes(from)), 16));
  } else {
    return _mm256_loadu_ps(from);
  }
}

/// Eight floats as samples, each in the low bits of 32. It rounds as the scalar round_to() does.
template <class Sample>
[[LUMASCOPE_AVX2_F16C]] __m256i round_eight(__m256 values) {
  if constexpr (std::is_integral_v<Sample>) {
    // The minimum lets NaN through. It becomes a negative integer, which narrow() turns into 0.
    const __m256 white = _mm256_set1_ps(std::numeric_limits<Sample>::max());
    return _mm256_cvtps_epi32(_mm256_min_ps(white, values));
  } else if constexpr (std::is_same_v<Sample, Half>) {
    return _mm256_cvtepu16_epi32(_mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
  } else if constexpr (std::is_same_v<Sample, Bfloat16>) {
    const __m256i bits = _mm256_castps_si256(values);
    const __m256i is_odd = _mm256_srli_epi32(bits, 16) & _mm256_set1_epi32(1);
    const __m256i half = _mm256_add_epi32(_mm256_set1_epi32(0x7FFF), is_odd);
    const __m256i is_nan = _mm256_castps_si256(_mm256_cmp_ps(values, values, _CMP_UNORD_Q));
    return _mm256_blendv_epi8(_mm256_srli_epi32(_mm256_add_epi32(bits, half), 16),
                              _mm256_set1_epi32(Bfloat16::kNan), is_nan);
  } else {
    return _mm256_castps_si256(values);
  }
}

/// Weighs in float. `Step` is the samples from a pixel to the next: 3, 4, or 1 if planar.
template <class In, int Step, class Out>
struct FloatWeigher {
  const In* input;
  std::size_t plane;  ///< In samples.
  std::array<float, 3> weights;

  [[LUMASCOPE_AVX2_F16C]] __m256 weigh(__m256 first, __m256 second, __m256 third) const {
    return _mm256_fmadd_ps(
        _mm256_set1_ps(weights[0]), first,
        _mm256_fmadd_ps(_mm256_set1_ps(weights[1]), second, _mm256_set1_ps(weights[2]) * third));
  }

  [[LUMASCOPE_AVX2_F16C]] __m256 weigh_threes(__m256 a, __m256 b, __m256 c) const {
    // Each channel's eight samples lie in eight different lanes: blend them together, then sort.
    const __m256 first = _mm256_blend_ps(_mm256_blend_ps(a, b, 0x92), c, 0x24);
    const __m256 second = _mm256_blend_ps(_mm256_blend_ps(a, b, 0x24), c, 0x49);
    const __m256 third = _mm256_blend_ps(_mm256_blend_ps(a, b, 0x49), c, 0x92);
    return weigh(_mm256_permutevar8x32_ps(first, _mm256_setr_epi32(0, 3, 6, 1, 4, 7, 2, 5)),
                 _mm256_permutevar8x32_ps(second, _mm256_setr_epi32(1, 4, 7, 2, 5, 0, 3, 6)),
                 _mm256_permutevar8x32_ps(third, _mm256_setr_epi32(2, 5, 0, 3, 6, 1, 4, 7)));
  }

  [[LUMASCOPE_AVX2_F16C]] __m256 weigh_fours(__m256 a, __m256 b, __m256 c, __m256 d) const {
    // Transposing each half of the vectors leaves the even pixels before the odd ones.
    const __m256 ab = _mm256_unpacklo_ps(a, b);
    const __m256 cd = _mm256_unpacklo_ps(c, d);
    const __m256 results =
        weigh(_mm256_shuffle_ps(ab, cd, 0x44), _mm256_shuffle_ps(ab, cd, 0xEE),
              _mm256_shuffle_ps(_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d), 0x44));
    return _mm256_permutevar8x32_ps(results, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
  }

  [[LUMASCOPE_AVX2_F16C]] __m256i eight_from(std::int64_t pixel) const {
    const In* at = input + pixel * Step;
    if constexpr (Step == 1) {
      return round_eight<Out>(weigh(load(at), load(at + plane), load(at + 2 * plane)));
    } else if constexpr (Step == 3) {
      return round_eight<Out>(weigh_threes(load(at), load(at + 8), load(at + 16)));
    } else {
      return round_eight<Out>(weigh_fours(load(at), load(at + 8), load(at + 16), load(at + 24)));
    }
  }
};

/// Weighs bytes in fixed point.
template <int Step>
struct ByteWeigher {
  const std::byte* input;
  std::size_t plane;
  std::array<int, 3> weights;

  /// Eight pixels, each with its samples in the three low bytes of 32 bits.
  [[LUMASCOPE_AVX2_F16C]] __m256i load_pixels(const std::byte* at) const {
    if constexpr (Step == 1) {
      return widen_8_bytes(at) | _mm256_slli_epi32(widen_8_bytes(at + plane), 8) |
             _mm256_slli_epi32(widen_8_bytes(at + 2 * plane), 16);
    } else if constexpr (Step == 3) {
      // The second load starts four bytes early, so that it ends with the last pixel.
      const __m256i spread = _mm256_setr_epi32(0x020100, 0x050403, 0x080706, 0x0B0A09,  //
                                               0x060504, 0x090807, 0x0C0B0A, 0x0F0E0D);
      return _mm256_shuffle_epi8(_mm256_setr_m128i(load_16_bytes(at), load_16_bytes(at + 8)),
                                 spread);
    } else {
      return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at));
    }
  }

  [[LUMASCOPE_AVX2_F16C]] __m256i eight_from(std::int64_t pixel) const {
    const __m256i pixels = load_pixels(input + pixel * Step);
    const __m256i first_and_third = _mm256_madd_epi16(
        pixels & _mm256_set1_epi16(0xFF), _mm256_set1_epi32(weights[0] | weights[2] << 16));
    const __m256i second =
        _mm256_madd_epi16(_mm256_srli_epi16(pixels, 8), _mm256_set1_epi32(weights[1]));
    const __m256i sum = _mm256_add_epi32(_mm256_add_epi32(first_and_third, second),
                                         _mm256_set1_epi32(detail::kFixedPointOne / 2));
    return _mm256_srli_epi32(sum, detail::kFixedPointBits);
  }
};

/// The block that starts at `pixel`. Packing works on each half of a vector, hence the sorting.
template <class Out, class Weigher>
[[LUMASCOPE_AVX2_F16C]] __m256i narrow(const Weigher& weigher, std::int64_t pixel) {
  const __m256i a = weigher.eight_from(pixel);
  if constexpr (sizeof(Out) == 4) {
    return a;
  } else if constexpr (sizeof(Out) == 2) {
    return _mm256_permute4x64_epi64(_mm256_packus_epi32(a, weigher.eight_from(pixel + 8)), 0xD8);
  } else {
    const __m256i ab = _mm256_packs_epi32(a, weigher.eight_from(pixel + 8));
    const __m256i cd =
        _mm256_packs_epi32(weigher.eight_from(pixel + 16), weigher.eight_from(pixel + 24));
    return _mm256_permutevar8x32_epi32(_mm256_packus_epi16(ab, cd),
                                       _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
  }
}

/// It takes copies, which the compiler knows that no store can change.
template <class Out, class Weigher>
[[LUMASCOPE_AVX2_F16C, gnu::flatten]] void store_blocks(const GrayRun run, const Weigher weigher) {
  auto* to = reinterpret_cast<__m256i*>(run.output);
  for (std::int64_t pixel = 0; pixel < run.pixels; pixel += kBlockBytes / sizeof(Out), ++to) {
    const __m256i block = narrow<Out>(weigher, pixel);
    if (run.bypass_cache) {
      _mm256_stream_si256(to, block);
    } else {
      _mm256_store_si256(to, block);
    }
  }
  // Streaming stores are not ordered with later ones, such as the one that says the work is done.
  if (run.bypass_cache) _mm_sfence();
}

template <int Step>
void convert_with_step(const GrayRun& run, const detail::Weighing& weighing) {
  if (weighing.method == detail::Weighing::Method::fixed_point) {
    return store_blocks<std::uint8_t>(
        run, ByteWeigher<Step>{run.input, run.plane_pitch, weighing.fixed});
  }
  with_sample_type(run.format.type, [&]<class In>(In) {
    with_sample_type(run.output_type, [&]<class Out>(Out) {
      store_blocks<Out>(
          run, FloatWeigher<In, Step, Out>{reinterpret_cast<const In*>(run.input),
                                           run.plane_pitch / sizeof(In), weighing.weights});
    });
  });
}

}  // namespace

bool is_available() {
  return __builtin_cpu_supports("avx2") != 0 && __builtin_cpu_supports("fma") != 0 &&
         __builtin_cpu_supports("f16c") != 0;
}

void convert_blocks(const GrayRun& run, const detail::Weighing& weighing) {
  if (run.format.planar) return convert_with_step<1>(run, weighing);
  if (run.format.has_alpha()) return convert_with_step<4>(run, weighing);
  convert_with_step<3>(run, weighing);
}

}  // namespace lumascope::simd::avx2
