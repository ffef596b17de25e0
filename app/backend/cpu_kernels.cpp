#include "backend/cpu_kernels.hpp"

#include <immintrin.h>

#include <atomic>
#include <cstring>

#include "backend/simd.hpp"
#include "core/parallel.hpp"

namespace lumascope {
namespace {

using FloatWeights = std::array<float, 3>;

/// Calls `run(rgb, gray, pixels)` on all cores, for runs of pixels that cover the image.
template <class Run>
void for_each_run(RgbView rgb, GraySpan gray, const Run& run, std::int64_t grain = 32768) {
  const bool dense = rgb.is_dense() && gray.is_dense();
  const std::int64_t width = dense ? rgb.size.pixels() : rgb.size.width;
  parallel_for(rgb.size.pixels(), grain, [&](std::int64_t at, std::int64_t end) {
    while (at < end) {
      const std::int64_t x = at % width;
      const std::int64_t pixels = std::min(width - x, end - at);
      run(rgb.row(at / width) + 3 * x, gray.row(at / width) + x, pixels);
      at += pixels;
    }
  });
}

void convert_plainly(const float* rgb, float* gray, std::int64_t pixels, FloatWeights w) {
  for (std::int64_t i = 0; i < pixels; ++i, rgb += 3) {
    gray[i] = w[0] * rgb[0] + (w[1] * rgb[1] + w[2] * rgb[2]);
  }
}

[[LUMASCOPE_AVX2]] void convert_avx2(const float* rgb, float* gray, std::int64_t pixels,
                                     FloatWeights w, bool bypass_cache) {
  // Fused like the vectors, so that a pixel's value does not depend on where a run begins.
  const auto convert_one = [&](std::int64_t i) {
    gray[i] = std::fma(w[0], rgb[3 * i], std::fma(w[1], rgb[3 * i + 1], w[2] * rgb[3 * i + 2]));
  };
  std::int64_t i = 0;
  for (; i < pixels && reinterpret_cast<std::uintptr_t>(gray + i) % 32 != 0; ++i) convert_one(i);
  for (; i + 8 <= pixels; i += 8) {
    const __m256 a = _mm256_loadu_ps(rgb + 3 * i);
    const __m256 b = _mm256_loadu_ps(rgb + 3 * i + 8);
    const __m256 c = _mm256_loadu_ps(rgb + 3 * i + 16);
    // Each channel's eight samples lie in eight different lanes: blend them together, then sort.
    const __m256 red =
        _mm256_permutevar8x32_ps(_mm256_blend_ps(_mm256_blend_ps(a, b, 0x92), c, 0x24),
                                 _mm256_setr_epi32(0, 3, 6, 1, 4, 7, 2, 5));
    const __m256 green =
        _mm256_permutevar8x32_ps(_mm256_blend_ps(_mm256_blend_ps(a, b, 0x24), c, 0x49),
                                 _mm256_setr_epi32(1, 4, 7, 2, 5, 0, 3, 6));
    const __m256 blue =
        _mm256_permutevar8x32_ps(_mm256_blend_ps(_mm256_blend_ps(a, b, 0x49), c, 0x92),
                                 _mm256_setr_epi32(2, 5, 0, 3, 6, 1, 4, 7));
    const __m256 result =
        _mm256_fmadd_ps(_mm256_set1_ps(w[0]), red,
                        _mm256_fmadd_ps(_mm256_set1_ps(w[1]), green, _mm256_set1_ps(w[2]) * blue));
    if (bypass_cache) {
      _mm256_stream_ps(gray + i, result);
    } else {
      _mm256_store_ps(gray + i, result);
    }
  }
  for (; i < pixels; ++i) convert_one(i);
  _mm_sfence();
}

void read_only(RgbView rgb, GraySpan gray, const Weights& /*weights*/) {
  static std::atomic<std::uint32_t> sink;
  for_each_run(rgb, gray, [](const float* from, float* /*to*/, std::int64_t pixels) {
    vectorised([&] {
      std::uint32_t bits = 0;
      for (std::int64_t i = 0; i < 3 * pixels; ++i) bits ^= std::bit_cast<std::uint32_t>(from[i]);
      sink ^= bits;
    });
  });
}

void write_only(RgbView rgb, GraySpan gray, const Weights& /*weights*/) {
  for_each_run(rgb, gray, [](const float* /*from*/, float* to, std::int64_t pixels) {
    // Around the cache, like the kernel: an ordinary store would read each line first.
    for (float* at = to + (-reinterpret_cast<std::uintptr_t>(to) % 16) / 4; at + 4 <= to + pixels;
         at += 4) {
      _mm_stream_ps(at, _mm_set1_ps(0.5F));
    }
    _mm_sfence();
  });
}

/// Fills the output from the input, which moves 8 bytes a pixel.
void copy_only(RgbView rgb, GraySpan gray, const Weights& /*weights*/) {
  const auto copy = [](const float* from, float* to, std::int64_t pixels) {
    std::memcpy(to, from, pixels * sizeof(float));
  };
  // One call a thread: memcpy is at its best on long runs.
  for_each_run(rgb, gray, copy, std::max<std::int64_t>(1, rgb.size.pixels() / thread_count()));
}

}  // namespace

std::vector<Builtin> cpu_builtins(std::size_t cache_bytes) {
  const auto naive = [](RgbView rgb, GraySpan gray, const Weights& weights) {
    for (int y = 0; y < rgb.size.height; ++y) {
      convert_plainly(rgb.row(y), gray.row(y), rgb.size.width, weights.rounded());
    }
  };
  const auto tuned = [cache_bytes](RgbView rgb, GraySpan gray, const Weights& weights) {
    // A result that will not stay in the cache need not be read into it first.
    const bool bypass_cache = rgb.pitch * rgb.size.height > std::min(cache_bytes / 2, 8UL << 20U);
    for_each_run(rgb, gray, [&](const float* from, float* to, std::int64_t pixels) {
      if (!has_avx2()) return convert_plainly(from, to, pixels, weights.rounded());
      convert_avx2(from, to, pixels, weights.rounded(), bypass_cache);
    });
  };
  return {{"tuned", "all cores, AVX2 and streaming stores", tuned},
          {"naive", "one core, a plain loop", naive},
          {"read only", "", read_only, Builtin::Role::read},
          {"write only", "", write_only, Builtin::Role::write},
          {"memcpy", "", copy_only, Builtin::Role::copy}};
}

}  // namespace lumascope
