#include "verify/sweep_plan.hpp"
#include "verify/int_limit.hpp"

namespace lumascope {
namespace {

using Kind = SweepStep::Kind;

std::vector<Size> awkward_sizes() {
  // clang-format off
  std::vector<Size> sizes = {
      // Single rows and columns, up to the longest allowed.
      {1, 1}, {2, 1}, {1, 2}, {1, 7}, {1, 257}, {1, 4099}, {65535, 1}, {1, 65535},
      // Primes.
      {2, 3}, {7, 11}, {13, 17}, {127, 131}, {1009, 1013},
      // Sides just off a block, and pixel counts that are whole vectors but not whole blocks.
      {6, 6}, {31, 33}, {33, 31}, {130, 130}, {511, 513}, {4097, 3}, {3, 4097}, {1001, 1001},
      // Inputs that end on a multiple of 256 bytes or just short of one, so that the least read
      // past the end meets the fence.
      {17, 5}, {31, 11}, {256, 1}, {256, 3},
      // The round sizes that kernels are usually tested at, and two screens.
      {128, 128}, {256, 256}, {512, 512}, {1366, 768}, {1920, 1080}};
  // clang-format on
  for (const int unit : {4, 32, 512, 4096}) {
    for (const int multiple : {1, 3}) {
      for (const int step : {-1, 0, 1, 4}) sizes.push_back({unit * multiple + step, 1});
    }
  }
  std::ranges::stable_sort(sizes, {}, &Size::pixels);
  return sizes;
}

/// The nearest size that the job's formats can have, if it can have that one's output.
void add_step(SweepPlan& plan, Size size, Kind kind) {
  size = fitted_to_formats(plan.job, size);
  const bool is_repeat =
      kind == Kind::whole && std::ranges::count(plan.steps, size, &SweepStep::size) > 0;
  if (!is_repeat && !plan.job.on(size).refusal()) plan.steps.push_back({size, kind});
}

SweepPlan up_and_down(const Job& job, std::int64_t most_pixels) {
  SweepPlan plan = SweepPlan::of(job);
  for (const Size size : awkward_sizes()) {
    if (size.pixels() <= most_pixels) add_step(plan, size, Kind::whole);
  }
  // Smaller, as many pixels in another shape, the same again, the smallest, and larger once more.
  for (const Size size : {Size{512, 512}, {33, 31}, {31, 33}, {31, 33}, {1, 1}, {130, 130}})
    add_step(plan, size, Kind::revisit);
  return plan;
}

}  // namespace

Size fitted_to_formats(const Job& job, Size size) {
  const Size of_input = job.formats().input_encoding.cell();
  const Size of_output = job.formats().output_encoding.cell();
  const auto fitted = [](int side, int cell) {
    return std::min<int>(round_up(side, cell), kMaxSide / cell * cell);
  };
  return {fitted(size.width, std::max(of_input.width, of_output.width)),
          fitted(size.height, std::max(of_input.height, of_output.height))};
}

SweepPlan SweepPlan::of(const Job& job) {
  SweepPlan plan{.job = job};
  // On huge values and Inf, two right kernels differ by the order of their sums. And where a weight
  // is zero, one may skip that channel's NaN and the other multiply by it.
  const auto [red, green, blue] = job.weights();
  if (!job.makes_gray() || red == 0 || green == 0 || blue == 0)
    std::erase(plan.patterns, Pattern::special);
  return plan;
}

SweepPlan SweepPlan::full(const Job& job, BackendKind backend) {
  SweepPlan plan = up_and_down(job, kMaxPixels);
  add_step(plan, {3840, 2160}, Kind::large);
  // More than 2^24 pixels, beyond which a float cannot hold every index.
  add_step(plan, {4999, 3391}, Kind::large);
  if (!job.is_one_to_one()) {
    plan.notes.emplace_back(
        "An input past 2³¹ bytes was left out: it is tried only for one image in and one of its "
        "size out.");
    return plan;
  }
  if (backend != BackendKind::cuda && job.kernel().kind != KernelKind::cuda_file) {
    plan.notes.emplace_back("An input past 2³¹ bytes was left out: off a GPU, it takes --huge.");
    return plan;
  }
  const Size size = size_past_int(job.input().format.pixel_bytes());
  if (size.height <= kMaxSide && size.pixels() <= kMaxPixels) {
    plan.steps.push_back({size, Kind::past_int});
  } else {
    plan.notes.emplace_back(
        "An input past 2³¹ bytes was left out: no image of these pixels is so large.");
  }
  return plan;
}

SweepPlan SweepPlan::quick(const Job& job) {
  SweepPlan plan = up_and_down(job, 300'000);
  // The frames have that input. The other sizes can still show where the kernel strays.
  plan.leaves_values_to_frames = job.oracle().is_for_one_input();
  if (plan.leaves_values_to_frames) plan.job = job.unjudged();
  plan.total_seconds = 10;
  plan.needs_every_size = true;
  return plan;
}

}  // namespace lumascope
