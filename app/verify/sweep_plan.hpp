#pragma once

#include <vector>

#include "backend/device_info.hpp"
#include "image/pattern.hpp"
#include "job/job.hpp"
#include "judge/tolerance.hpp"
#include "worker/user_kernel.hpp"

namespace lumascope {

/// Its input has more than 2^31 floats, so 32-bit indices overflow.
inline constexpr Size kHugeSize{27001, 26999};

/// Up to this size, the emulator is quick enough to try everything.
inline constexpr std::int64_t kSmallPixels = 256 * 256;
/// On a larger image, the emulator starts with chosen blocks, since the whole would take long.
inline constexpr std::int64_t kMostQuicklyEmulatedPixels = 20'000'000;

/// One size of a sweep.
struct SweepStep {
  enum class Kind {
    whole,    ///< Every pattern.
    revisit,  ///< The first pattern only: it is here for what came before it.
    large,    ///< The first pattern only, and only if there is ample memory.
    /// Like `large`, with an input of more than 2^31 bytes. A failure here alone is a limit.
    past_int,
  };

  Size size;
  Kind kind = Kind::whole;
  bool is_named = false;  ///< The user asked for this size, so there is no PASS without it.

  /// Up to so many pixels, the emulator looks for races in every block.
  std::int64_t watched_pixels() const { return is_named ? 1920 * 1080 : kUsualWatchedPixels; }
  bool is_large() const { return kind == Kind::large || kind == Kind::past_int; }
};

/// What a sweep tries, in order. The order matters to a kernel that remembers earlier calls.
struct SweepPlan {
  std::vector<SweepStep> steps;
  std::vector<Pattern> patterns = {Pattern::noise, Pattern::gradient, Pattern::primaries,
                                   Pattern::bars, Pattern::special};
  std::vector<SourceLoader> images;  ///< The user's own, which follow the steps.
  std::uint32_t seed = 1;
  Job job;
  /// After this long the remaining steps are left out, and there is no PASS.
  double total_seconds = INFINITY;
  bool needs_every_size = false;         ///< There is no PASS if memory rules one out.
  bool leaves_values_to_frames = false;  ///< A golden image judges those, and no other size.
  Sentences notes;                       ///< On what the plan itself leaves out.

  bool is_variation = false;  ///< Of another plan, which has tried the rest.

  /// One without steps.
  static SweepPlan of(const Job& job);
  /// What --check does by default: the sizes at which kernels go wrong, going up and then down.
  static SweepPlan full(const Job& job, BackendKind backend);
  /// Its small sizes, for the viewer.
  static SweepPlan quick(const Job& job);
};

/// That size, or the nearest that the job's formats can have.
Size fitted_to_formats(const Job& job, Size size);

}  // namespace lumascope
