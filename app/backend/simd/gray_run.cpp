#include "backend/simd/gray_run.hpp"

#include <algorithm>
#include <cstring>

#include "backend/simd/avx2.hpp"
#include "backend/simd/samples.hpp"
#include "lumascope/weighing.hpp"

namespace lumascope::simd {
namespace {

using detail::Weighing;

/// Stores `weigh(first, second, third)` for each pixel.
template <class In, class Out, class Weigh>
void for_each_pixel(const GrayRun& run, const Weigh& weigh) {
  const std::size_t step = run.format.step_bytes() / sizeof(In);
  const std::size_t channel = run.format.planar ? run.plane_pitch / sizeof(In) : 1;
  const auto* from = reinterpret_cast<const In*>(run.input);
  auto* to = reinterpret_cast<Out*>(run.output);
  for (std::int64_t i = 0; i < run.pixels; ++i, from += step) {
    to[i] = weigh(from[0], from[channel], from[2 * channel]);
  }
}

void convert_in_fixed_point(const GrayRun& run, const std::array<int, 3>& w) {
  for_each_pixel<std::uint8_t, std::uint8_t>(run, [w](int a, int b, int c) {
    return (w[0] * a + w[1] * b + w[2] * c + detail::kFixedPointOne / 2) >> detail::kFixedPointBits;
  });
}

float weigh(const Weighing& weighing, float a, float b, float c) {
  const auto& w = weighing.weights;
  if (weighing.method != Weighing::Method::exact) return w[0] * a + (w[1] * b + w[2] * c);
  const double sum = detail::sum_exactly(double{w[0]} * a, double{w[1]} * b, double{w[2]} * c);
  return static_cast<float>(weighing.scale * sum);
}

/// Converts less than a block by way of a padded copy. The vector code does the arithmetic, so the
/// ends of a run are rounded exactly as its middle is.
void convert_part_of_block(const GrayRun& run, const Weighing& weighing) {
  if (run.pixels == 0) return;
  constexpr int kMostPixelBytes = 16;
  alignas(avx2::kBlockBytes) std::byte input[avx2::kBlockBytes * kMostPixelBytes] = {};
  alignas(avx2::kBlockBytes) std::byte output[avx2::kBlockBytes];
  GrayRun block = run;
  block.input = input;
  block.output = output;
  block.pixels = avx2::kBlockBytes / bytes_of(run.output_type);
  block.plane_pitch = block.pixels * run.format.step_bytes();
  block.bypass_cache = false;
  for (int plane = 0; plane < run.format.planes(); ++plane) {
    std::memcpy(input + plane * block.plane_pitch, run.input + plane * run.plane_pitch,
                run.pixels * run.format.step_bytes());
  }
  avx2::convert_blocks(block, weighing);
  std::memcpy(run.output, output, run.pixels * bytes_of(run.output_type));
}

}  // namespace

void convert_plainly(const GrayRun& run) {
  const Weighing weighing = detail::choose_weighing(run.format, run.output_type, run.weights);
  if (weighing.method == Weighing::Method::fixed_point) {
    return convert_in_fixed_point(run, weighing.fixed);
  }
  with_sample_type(run.format.type, [&]<class In>(In) {
    with_sample_type(run.output_type, [&]<class Out>(Out) {
      for_each_pixel<In, Out>(run, [&](In a, In b, In c) {
        return round_to<Out>(
            weigh(weighing, static_cast<float>(a), static_cast<float>(b), static_cast<float>(c)));
      });
    });
  });
}

void convert(const GrayRun& run) {
  const Weighing weighing = detail::choose_weighing(run.format, run.output_type, run.weights);
  if (weighing.method == Weighing::Method::exact || !avx2::is_available()) {
    return convert_plainly(run);
  }
  // Blocks start where the output is aligned, which streaming stores need.
  const int gray_bytes = bytes_of(run.output_type);
  const auto to_boundary = -reinterpret_cast<std::uintptr_t>(run.output) % avx2::kBlockBytes;
  const auto head = std::min<std::int64_t>(run.pixels, to_boundary / gray_bytes);
  const std::int64_t tail = (run.pixels - head) % (avx2::kBlockBytes / gray_bytes);
  convert_part_of_block(run.part(0, head), weighing);
  avx2::convert_blocks(run.part(head, run.pixels - head - tail), weighing);
  convert_part_of_block(run.part(run.pixels - tail, tail), weighing);
}

}  // namespace lumascope::simd
