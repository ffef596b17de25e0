#include "verify/moved_alpha.hpp"

#include <atomic>

#include "image/samples.hpp"
#include "os/parallel.hpp"
#include "verify/convert.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope {
namespace {

/// A gray picture, as each pixel's level from 0 to 1.
using GrayPicture = std::function<float(Point)>;

PackedImage picture_of(Size size, PixelFormat format, const GrayPicture& levels) {
  PackedImage picture(size, format);
  for_each_row(size, [&, to = picture.span()](int y) {
    for (Point at{0, y}; at.x < size.width; ++at.x) {
      const float level = levels(at);
      store_pixel(to, at, nearest_pixel({level, level, level}, format));
    }
  });
  return picture;
}

/// Black at the start of a side and white at its end. Stripes have no corners for a filter to
/// round.
float stripe_at(int place, int side) {
  const double share = (place + 0.5) / side;
  return share > 0.7 || (share > 0.3 && share < 0.45) ? 1 : 0;
}

/// Reads a kernel's results on a scale from what it makes of black to what it makes of white, so
/// that an inversion or a tint does not count.
class LevelTracer {
 public:
  LevelTracer(Backend& backend, Kernel& kernel, Job job)
      : backend_(backend),
        kernel_(kernel),
        job_(std::move(job)),
        workspace_(*backend.allocator, layout_of(job_), kernel.placement()),
        of_black_(result_of([](Point) { return 0.0F; })),
        of_white_(result_of([](Point) { return 1.0F; })) {}

  PackedImage result_of(const GrayPicture& levels) {
    const PackedImage picture = picture_of(job_.source().size, {}, levels);
    const Job job = job_.on(Source::borrowing(picture.view()));
    job.write_input(backend_, workspace_.input());
    backend_.passes->fill(workspace_.output(), 0);
    backend_.queue->wait();
    kernel_.run(workspace_, job);
    return download(*backend_.queue, workspace_.output());
  }

  /// Nothing where black and white give the same, as in a margin that the kernel fills.
  std::optional<float> level_in(const PackedImage& result, Point at) const {
    const auto colour_in = [&](const PackedImage& image) {
      const Rgb colour = unit_colour(load_pixel(image.view(), at), image.view().format);
      return std::array{colour.r, colour.g, colour.b};
    };
    const std::array black = colour_in(of_black_);
    const std::array white = colour_in(of_white_);
    const std::array colour = colour_in(result);
    float along = 0;
    float length = 0;
    for (int c = 0; c < 3; ++c) {
      along += (colour[c] - black[c]) * (white[c] - black[c]);
      length += (white[c] - black[c]) * (white[c] - black[c]);
    }
    // Less than a level of a byte is only rounding.
    if (!(length > 1e-5F) || !std::isfinite(along / length)) return std::nullopt;
    return saturate(along / length);
  }

  /// Failed if black or white turns up where the other was. A blur only brings them near half way.
  Check keeps_in_place(const GrayPicture& stripes) {
    const PackedImage result = result_of(stripes);
    std::atomic<bool> has_level = false;
    std::atomic<bool> has_moved = false;
    for_each_row(result.size(), [&](int y) {
      Check row = Check::not_run;
      for (Point at{0, y}; at.x < result.size().width; ++at.x) {
        if (const std::optional<float> level = level_in(result, at))
          row = either_try(row, check_that(std::abs(*level - stripes(at)) < 0.75F));
      }
      if (row != Check::not_run) has_level = true;
      if (row == Check::failed) has_moved = true;
    });
    return has_level ? check_that(!has_moved) : Check::not_run;
  }

 private:
  Backend& backend_;
  Kernel& kernel_;
  Job job_;
  Workspace workspace_;
  PackedImage of_black_;
  PackedImage of_white_;
};

constexpr const char* kAlphaIsUntraced =
    "Its alpha stays where it is, though the kernel's results do not show whether it moves pixels. "
    "If it does, give it four channels in and out.";

AlphaInResult trace_alpha(LevelTracer tracer, PixelView alpha) {
  const Size size = alpha.size;
  const Check stays =
      both_checks(tracer.keeps_in_place([&](Point at) { return stripe_at(at.x, size.width); }),
                  tracer.keeps_in_place([&](Point at) { return stripe_at(at.y, size.height); }));
  if (stays != Check::failed) return {.note = stays == Check::passed ? "" : kAlphaIsUntraced};
  const PackedImage result = tracer.result_of(
      [&](Point at) { return unit_colour(load_pixel(alpha, at), alpha.format).r; });
  return {picture_of(size, alpha.format,
                     [&](Point at) { return tracer.level_in(result, at).value_or(1); }),
          "The kernel moves pixels, so the alpha went through it too, as a gray picture."};
}

}  // namespace

AlphaInResult follow_alpha(Backend& backend, Kernel& kernel, const Job& job, PixelView alpha) {
  AlphaInResult found;
  try {
    found = trace_alpha({backend, kernel, job.on(alpha.size)}, alpha);
  } catch (const KernelError&) {
    // One that stretches the contrast may divide by zero on a picture of one level.
    found.note = kAlphaIsUntraced;
  }
  release_workspace(kernel);
  return found;
}

}  // namespace lumascope
