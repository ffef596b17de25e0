#include "verify/moved_alpha.hpp"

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

  /// Failed if black turns up where white was, and white where black was. A blur only brings them
  /// near half way, and an erosion or a threshold lets only one of them spread.
  Check keeps_in_place(const GrayPicture& stripes) {
    const PackedImage result = result_of(stripes);
    bool has_level = false;
    Range change{0, 0};
    for (Point at; at.y < result.size().height; ++at.y) {
      for (at.x = 0; at.x < result.size().width; ++at.x) {
        const std::optional<float> level = level_in(result, at);
        if (!level) continue;
        has_level = true;
        change = {std::min(change.low, *level - stripes(at)),
                  std::max(change.high, *level - stripes(at))};
      }
    }
    return has_level ? check_that(change.low > -0.75F || change.high < 0.75F) : Check::not_run;
  }

  /// It goes through one bit at a time, since black and white are all that a tone curve leaves
  /// alone. A margin that the kernel fills becomes transparent.
  PackedImage carry(PixelView alpha) {
    const Size size = alpha.size;
    const unsigned opaque = alpha.format.type == SampleType::u8 ? 0xFF : 0xFFFF;
    std::vector<float> sums(size.pixels());
    const auto sum_at = [&](Point at) -> float& {
      return sums[std::int64_t{at.y} * size.width + at.x];
    };
    for (unsigned bit = 1; bit < opaque; bit *= 2) {
      const PackedImage result = result_of([&](Point at) {
        const float unit = saturate(unit_colour(load_pixel(alpha, at), alpha.format).r);
        return (static_cast<unsigned>(std::lround(unit * opaque)) & bit) != 0 ? 1.0F : 0.0F;
      });
      for_each_row(size, [&](int y) {
        for (Point at{0, y}; at.x < size.width; ++at.x)
          sum_at(at) += bit * level_in(result, at).value_or(0);
      });
    }
    return picture_of(size, alpha.format, [&](Point at) { return sum_at(at) / opaque; });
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
  return {tracer.carry(alpha), "The kernel moves pixels, so the alpha was moved with them."};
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
