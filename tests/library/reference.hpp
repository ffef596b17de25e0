#pragma once

// What a conversion should give, worked out in a way that shares nothing with the kernels.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "lumascope/pixel_format.hpp"

namespace lumascope::reference {

using Weights = std::array<float, 3>;

inline constexpr Weights kBt601{0.299F, 0.587F, 0.114F};
/// Sums above 1, a single channel, a blue too small for fixed point, negative weights, terms that
/// cancel in each position, and both ends of a float's range.
inline constexpr Weights kOddWeights[] = {
    {0.9F, 0.9F, 0.9F},     {0, 1, 0},           {0.50002F, 0.25002F, 0},
    {-0.17F, -0.33F, 0.5F}, {3000, -3000, 0.7F}, {1e30F, 0.5F, -1e30F},
    {0.5F, -3e38F, 3e38F},  {3e38F, 0, 1},       {1e-40F, 1e-42F, 0}};
inline constexpr SampleType kTypes[] = {SampleType::u8, SampleType::u16, SampleType::f16,
                                        SampleType::bf16, SampleType::f32};

inline std::vector<PixelFormat> colour_formats() {
  std::vector<PixelFormat> formats;
  using enum ChannelOrder;
  for (const ChannelOrder order : {rgb, bgr, rgba, bgra}) {
    for (const SampleType type : kTypes) {
      for (const bool planar : {false, true}) formats.push_back({order, type, planar});
    }
  }
  return formats;
}

inline std::string name_of(PixelFormat format, SampleType gray) {
  constexpr const char* kOrders[] = {"rgb", "bgr", "rgba", "bgra"};
  constexpr const char* kNames[] = {"8", "16", "16f", "16bf", "32f"};
  return std::string(kOrders[static_cast<int>(format.order)]) +
         kNames[static_cast<int>(format.type)] + (format.planar ? "-planar" : "") + ":gray" +
         kNames[static_cast<int>(gray)];
}

/// The bit fields of a floating-point type.
struct FloatFields {
  int fraction_bits;
  int bias;

  explicit FloatFields(SampleType type)
      : fraction_bits(type == SampleType::f16    ? 10
                      : type == SampleType::bf16 ? 7
                                                 : 23),
        bias(type == SampleType::f16 ? 15 : 127) {}

  std::uint32_t one() const { return bias << fraction_bits; }
  std::uint32_t infinity() const { return (2 * bias + 1) << fraction_bits; }
  double largest() const { return std::ldexp(2 - std::ldexp(1.0, -fraction_bits), bias); }
  double ulp_at(double value) const {
    return std::ldexp(1.0, std::max(std::ilogb(value), 1 - bias) - fraction_bits);
  }
};

inline double white_of(SampleType type) {
  return is_integer(type) ? (1 << 8 * bytes_of(type)) - 1 : 1;
}

inline double read_sample(const std::byte* at, SampleType type) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, at, bytes_of(type));
  if (is_integer(type)) return bits;
  const FloatFields fields(type);
  const std::uint32_t sign_bit = 1U << (8 * bytes_of(type) - 1);
  const double sign = (bits & sign_bit) != 0 ? -1 : 1;
  bits &= ~sign_bit;
  if (bits >= fields.infinity()) return bits == fields.infinity() ? sign * INFINITY : NAN;
  // Subnormal numbers have the smallest normal exponent, and no leading 1.
  const int exponent = std::max<int>(bits >> fields.fraction_bits, 1);
  return sign * std::ldexp(bits - ((exponent - 1) << fields.fraction_bits),
                           exponent - fields.bias - fields.fraction_bits);
}

/// Writes a random pixel whose channels are `channel_pitch` apart. Some pixels are gray, which
/// makes opposite weights cancel, and a few have black, white, infinite or NaN samples.
/// Alpha is always NaN, or for an integer white.
inline void write_random_pixel(std::byte* at, std::size_t channel_pitch, PixelFormat format,
                               std::minstd_rand& random) {
  const FloatFields fields(format.type);
  const std::uint32_t special[] = {0, 1, fields.one(), fields.infinity(), ~0U};
  const bool is_gray = random() % 8 == 0;
  std::uint32_t bits = 0;
  for (int channel = 0; channel < format.channels(); ++channel) {
    if (channel == 3) {
      bits = ~0U;
    } else if (random() % 64 == 0) {
      bits = special[random() % std::size(special)];
    } else if (channel == 0 || !is_gray) {
      bits = is_integer(format.type) ? random()
                                     : fields.one() - random() % (6U << fields.fraction_bits);
    }
    std::memcpy(at + channel * channel_pitch, &bits, format.sample_bytes());
  }
}

/// Whether the sample at `gray` is as close to the pixel's weighted sum as the contract promises.
inline bool is_right(const std::byte* pixel, std::size_t channel_pitch, PixelFormat format,
                     const std::byte* gray, SampleType type, const Weights& weights) {
  std::array<double, 3> terms{};
  for (int i = 0; i < 3; ++i) {
    const int channel = format.is_blue_first() ? 2 - i : i;
    terms[i] = weights[i] * read_sample(pixel + channel * channel_pitch, format.type);
  }
  // The largest terms go first, so that they cancel before they can swallow the smallest.
  const auto is_smaller = [](double a, double b) { return std::abs(a) < std::abs(b); };
  std::iter_swap(std::ranges::min_element(terms, is_smaller), terms.end() - 1);
  const double scale = white_of(type) / white_of(format.type);
  const double expected = (terms[0] + terms[1] + terms[2]) * scale;
  const double actual = read_sample(gray, type);

  if (std::isnan(expected)) return is_integer(type) ? actual == 0 : std::isnan(actual);
  if (is_integer(type)) {
    return std::abs(actual - std::round(std::clamp(expected, 0.0, white_of(type)))) <= 1;
  }
  const FloatFields fields(type);
  if (std::isinf(actual))
    return std::signbit(actual) == (expected < 0) && std::abs(expected) > fields.largest();
  if (std::isinf(expected)) return false;
  // Float to float is a plain sum, whose error follows its terms even where they cancel.
  const bool is_plain_sum = format.type == SampleType::f32 && type == SampleType::f32;
  const double size =
      is_plain_sum ? std::abs(terms[0]) + std::abs(terms[1]) + std::abs(terms[2]) : expected;
  return std::abs(actual - expected) <= (type == SampleType::f32 ? 4 : 2) * fields.ulp_at(size);
}

inline constexpr int kColours = 1 << 24;

/// Every 8-bit colour once, as bgr8.
inline std::vector<std::byte> every_colour() {
  std::vector<std::byte> bgr(3 * kColours);
  for (int colour = 0; colour < kColours; ++colour) std::memcpy(&bgr[3 * colour], &colour, 3);
  return bgr;
}

/// How many results for every_colour() differ from the formula of OpenCV's cvtColor.
inline int count_unlike_opencv(const std::vector<std::byte>& gray) {
  int count = 0;
  for (int colour = 0; colour < kColours; ++colour) {
    const int sum = 9798 * (colour >> 16) + 19235 * (colour >> 8 & 255) + 3735 * (colour & 255);
    count += static_cast<int>(gray[colour]) != (sum + 16384) >> 15 ? 1 : 0;
  }
  return count;
}

}  // namespace lumascope::reference
