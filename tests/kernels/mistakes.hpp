#pragma once

// The mistakes that people make, for the CPU and for CUDA and in any pixel format. The environment
// variable MISTAKE chooses one, so that a format needs only one build. -DIN and -DOUT give the
// sample types, -DCHANNELS their number, and -DPLANAR and -DBLUE_FIRST their places.

#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <type_traits>

#ifdef __CUDACC__
#include <cuda_fp16.h>
using Half = __half;
#else
#define __device__  // NOLINT(bugprone-reserved-identifier)
using Half = _Float16;
#endif
// The checks below take these for constants, though each build gives them other values.
// NOLINTBEGIN(modernize-macro-to-enum, misc-redundant-expression, readability-redundant-casting)
#ifndef IN
#define IN float
#define OUT float
#define CHANNELS 3
#define PLANAR 0
#define BLUE_FIRST 0
#endif

// clang-format off
#define MISTAKES(X)                                                                             \
  X(none) X(flipped) X(mirrored) X(transposed) X(x_unscaled) X(height_as_input_row)             \
  X(pitch_times_4) X(padded_rows) X(fixed_width) X(shifted) X(written_transposed)               \
  X(tiles_transposed) X(vectors_reversed) X(tail_from_start) X(index_through_float) X(tail)     \
  X(strips) X(square) X(first_block) X(first_tile) X(capped_grid) X(height_as_row) X(quarter)   \
  X(border) X(every_other) X(times_255) X(over_255) X(bt709) X(accumulates) X(first_size)       \
  X(largest_size) X(reads_past_end) X(reads_before_start)
// clang-format on
#define AS_NAME(name) name,
#define AS_TEXT(name) #name,

enum class Mistake { MISTAKES(AS_NAME) };

/// One call of solve().
struct Call {
  const IN* rgb;
  OUT* gray;
  std::int64_t w;
  std::int64_t h;
  Mistake mistake = Mistake::none;
  std::int64_t count = w * h;  ///< How many threads there are.
};

inline Call call_for(const IN* rgb, OUT* gray, int width, int height) {
  Call call{rgb, gray, width, height};
  int number = 0;
  const char* chosen = std::getenv("MISTAKE");
  for (const std::string_view name : {MISTAKES(AS_TEXT)}) {
    if (chosen != nullptr && name == chosen) call.mistake = static_cast<Mistake>(number);
    ++number;
  }
  static const std::int64_t first = call.count;
  static std::int64_t largest = 0;
  largest = largest > call.count ? largest : call.count;
  if (call.mistake == Mistake::first_size && first < call.count) call.count = first;
  if (call.mistake == Mistake::largest_size) call.count = largest;
  return call;
}

template <class T>
constexpr float kWhite = std::is_integral_v<T> ? (sizeof(T) == 1 ? 255 : 65535) : 1;
inline constexpr std::int64_t kStep = PLANAR ? 1 : CHANNELS;

/// Of the pixel's first sample.
__device__ inline std::int64_t place_to_read(const Call& c, std::int64_t x, std::int64_t y) {
  const std::int64_t i = y * c.w + x;
  const std::int64_t whole = c.count / 4 * 4;
  switch (c.mistake) {
    case Mistake::flipped: return kStep * ((c.h - 1 - y) * c.w + x);
    case Mistake::mirrored: return kStep * (y * c.w + c.w - 1 - x);
    case Mistake::transposed: return kStep * (x * c.h + y);
    case Mistake::x_unscaled: return kStep * y * c.w + x;
    case Mistake::height_as_input_row:
    case Mistake::height_as_row: return kStep * (y * c.h + x);
    case Mistake::pitch_times_4: return kStep * (4 * y * c.w + x);
    case Mistake::padded_rows: return (kStep * c.w + 31) / 32 * 32 * y + kStep * x;
    case Mistake::fixed_width: return kStep * (y * 64 + x);
    case Mistake::shifted: return kStep * (i + 1);
    case Mistake::tiles_transposed: return kStep * ((y / 8 * 8 + x % 8) * c.w + x / 8 * 8 + y % 8);
    case Mistake::vectors_reversed: return kStep * (i < whole ? i ^ 3 : i);
    case Mistake::tail_from_start: return kStep * (i < whole ? i : i - whole);
    case Mistake::index_through_float:
      return static_cast<std::int64_t>(static_cast<float>(kStep * i));
    default: return kStep * i;
  }
}

__device__ inline bool is_left_out(const Call& c, std::int64_t x, std::int64_t y) {
  const std::int64_t i = y * c.w + x;
  switch (c.mistake) {
    case Mistake::tail: return i >= c.count / 256 * 256;
    case Mistake::strips: return x >= c.w / 16 * 16 || y >= c.h / 8 * 8;
    case Mistake::square: return x >= (c.h + 15) / 16 * 16 || y >= (c.w + 15) / 16 * 16;
    case Mistake::first_block: return i >= 256;
    case Mistake::first_tile: return x >= 32 || y >= 8;
    case Mistake::capped_grid: return i >= 4096;
    case Mistake::quarter: return i >= (c.count + 3) / 4;
    case Mistake::border: return x == 0 || y == 0 || x == c.w - 1 || y == c.h - 1;
    case Mistake::every_other: return i % 2 == 1;
    default: return false;
  }
}

__device__ inline void run_thread(const Call& c, std::int64_t i) {
  const std::int64_t x = i % c.w;
  const std::int64_t y = i / c.w;
  if (is_left_out(c, x, y)) return;
  const IN* in = c.rgb + place_to_read(c, x, y);
  const auto channel = [&](int n) {
    return static_cast<float>(in[(BLUE_FIRST ? 2 - n : n) * (PLANAR ? c.w * c.h : 1)]);
  };
  float sum = c.mistake == Mistake::bt709
                  ? 0.2126F * channel(0) + 0.7152F * channel(1) + 0.0722F * channel(2)
                  : 0.2989F * channel(0) + 0.587F * channel(1) + 0.114F * channel(2);
  sum *= kWhite<OUT> / kWhite<IN>;
  if (c.mistake == Mistake::times_255) sum *= 255;
  if (c.mistake == Mistake::over_255) sum /= 255;

  const std::int64_t to = c.mistake == Mistake::written_transposed ? x * c.h + y
                          : c.mistake == Mistake::height_as_row    ? y * c.h + x
                                                                   : i;
  if (c.mistake == Mistake::accumulates) sum += static_cast<float>(c.gray[to]);
  if constexpr (std::is_integral_v<OUT>) {
    c.gray[to] = static_cast<OUT>(sum >= 0 && sum < 1e9F ? static_cast<int>(sum + 0.499F) : 0);
  } else {
    c.gray[to] = static_cast<OUT>(sum);
  }

  // Reads whose value is never used.
  const auto* bytes = reinterpret_cast<const volatile char*>(c.rgb);
  const auto size = static_cast<std::int64_t>(sizeof(IN)) * CHANNELS * c.count;
  if (i == 0 && c.mistake == Mistake::reads_past_end) static_cast<void>(bytes[size] + 0);
  if (i == 0 && c.mistake == Mistake::reads_before_start) static_cast<void>(bytes[-1] + 0);
}
// NOLINTEND(modernize-macro-to-enum, misc-redundant-expression, readability-redundant-casting)
