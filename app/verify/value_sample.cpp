#include "verify/value_sample.hpp"

#include "core/pattern_pixels.hpp"
#include "verify/convert.hpp"
#include "verify/diagnosis.hpp"

namespace lumascope {
namespace {

/// A round size, so that faults at the edges stay out of the evidence.
constexpr Size kSampleSize{256, 256};

/// Where the format allows it reaches beyond [0, 1], or clamping could not show.
PackedImage sample_noise(PixelFormat format) {
  PackedImage noise(kSampleSize, format);
  for (std::uint32_t pixel = 0; pixel < kSampleSize.pixels(); ++pixel) {
    Rgb colour = pattern::noise(pixel, 0);
    if (!is_integer(format.type))
      colour = {2 * colour.r - 0.5F, 2 * colour.g - 0.5F, 2 * colour.b - 0.5F};
    store_pixel(noise.span(), pixel_position(pixel, kSampleSize), nearest_pixel(colour, format));
  }
  return noise;
}

}  // namespace

std::vector<std::string> probe_values(Backend& backend, Kernel& kernel, const Problem& problem) {
  const PackedImage input = sample_noise(problem.formats.input);
  RunChecker checker({*backend.allocator, {kSampleSize, problem.formats}, kernel.placement()});
  checker.run(backend, kernel, Source::borrowing(input.view()), problem.weights);

  // The result as the viewer would show it: unit values, and poison where nothing was written.
  const Buffer shown =
      backend.allocator->allocate(kSampleSize.pixels() * sizeof(float), Placement::device);
  const auto result = GraySpan::dense(shown.data<float>(), kSampleSize);
  checker.examine(backend, problem, {.result = result});
  const PackedImage gray = download(*backend.queue, pixels_of(result));
  return diagnose_values(input.view(), gray.view().as<float, 1>(), problem);
}

}  // namespace lumascope
