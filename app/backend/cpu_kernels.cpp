#include <immintrin.h>

#include <atomic>
#include <cstring>

#include "backend/cpu_parts.hpp"
#include "backend/simd.hpp"
#include "core/parallel.hpp"

namespace lumascope {
namespace {

using FloatWeights = std::array<float, 3>;

/// Calls `run(input, output, pixels)` on all cores, for runs of pixels that cover the image.
template <class Run>
void for_each_run(PixelView input, PixelSpan output, const Run& run) {
  const bool dense = input.is_dense() && output.is_dense();
  const std::int64_t width = dense ? input.size.pixels() : input.size.width;
  parallel_for(input.size.pixels(), 32768, [&](std::int64_t at, std::int64_t end) {
    while (at < end) {
      const Point first{static_cast<int>(at % width), static_cast<int>(at / width)};
      const std::int64_t pixels = std::min(width - first.x, end - at);
      run(input.at(first), output.at(first), pixels);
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

// The three that measure memory take dense images, and leave out a last part of a vector.

void read_only(PixelView input, PixelSpan /*output*/, const Weights& /*weights*/) {
  static std::atomic<std::uint32_t> sink;
  const auto* words = reinterpret_cast<const std::uint32_t*>(input.data);
  parallel_for(input.bytes() / 4, 98304, [&](std::int64_t begin, std::int64_t end) {
    vectorised([&] {
      std::uint32_t bits = 0;
      for (std::int64_t i = begin; i < end; ++i) bits ^= words[i];
      sink ^= bits;
    });
  });
}

void write_only(PixelView /*input*/, PixelSpan output, const Weights& /*weights*/) {
  auto* floats = reinterpret_cast<float*>(output.data);
  parallel_for(output.bytes() / 16, 8192, [&](std::int64_t begin, std::int64_t end) {
    // Around the cache, like the kernel: an ordinary store would read each line first.
    for (std::int64_t i = begin; i < end; ++i) _mm_stream_ps(floats + 4 * i, _mm_set1_ps(0.5F));
    _mm_sfence();
  });
}

/// Fills the output, or as much of it as it can, from the input.
void copy_only(PixelView input, PixelSpan output, const Weights& /*weights*/) {
  const auto bytes = static_cast<std::int64_t>(std::min(input.bytes(), output.bytes()));
  // One call a thread: memcpy is at its best on long runs.
  parallel_for(bytes, std::max<std::int64_t>(1, bytes / thread_count()),
               [&](std::int64_t begin, std::int64_t end) {
                 std::memcpy(output.data + begin, input.data + begin, end - begin);
               });
}

}  // namespace

std::vector<Builtin> cpu_builtins(std::size_t cache_bytes) {
  const auto naive = [](PixelView rgb, PixelSpan gray, const Weights& weights) {
    for (int y = 0; y < rgb.size.height; ++y) {
      convert_plainly(rgb.as<float, 3>().row(y), gray.as<float, 1>().row(y), rgb.size.width,
                      weights.rounded());
    }
  };
  const auto tuned = [cache_bytes](PixelView rgb, PixelSpan gray, const Weights& weights) {
    // A result that will not stay in the cache need not be read into it first.
    const bool bypass_cache = rgb.bytes() > std::min(cache_bytes / 2, 8UL << 20U);
    for_each_run(rgb, gray, [&](const std::byte* input, std::byte* output, std::int64_t pixels) {
      const auto* from = reinterpret_cast<const float*>(input);
      auto* to = reinterpret_cast<float*>(output);
      if (!has_avx2()) return convert_plainly(from, to, pixels, weights.rounded());
      convert_avx2(from, to, pixels, weights.rounded(), bypass_cache);
    });
  };
  return {{"tuned", "all cores, AVX2 and streaming stores", tuned, Builtin::only_floats},
          {"naive", "one core, a plain loop", naive, Builtin::only_floats},
          {.name = "read only", .launch = read_only, .role = Builtin::Role::read},
          {.name = "write only", .launch = write_only, .role = Builtin::Role::write},
          {.name = "memcpy", .launch = copy_only, .role = Builtin::Role::copy}};
}

}  // namespace lumascope
