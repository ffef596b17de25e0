#include "bench/track.hpp"

#include "backend/cuda_clock.hpp"

namespace lumascope {
namespace {

/// Samples cycle through this many times the cache.
constexpr std::size_t kCacheMultiple = 10;
constexpr std::size_t kMostSlots = 128;
/// Under `gpumode` timing, a sample is the mean of this many launches.
constexpr int kLaunchesOnOneSlot = 5;

int slots_to_outrun_cache(const DeviceInfo& device, const Layout& layout) {
  const std::size_t footprint = layout.size.pixels() * layout.formats.bytes_per_pixel();
  return static_cast<int>(
      std::min(ceil_div(kCacheMultiple * device.cache_bytes, footprint), kMostSlots));
}

/// What the racers will still ask for: each process a buffer to flush the cache with, and a user's
/// kernel perhaps a result of its own, which is then copied once.
std::size_t headroom(const DeviceInfo& device, const Layout& layout, int other_processes) {
  return (other_processes + 1) * flush_bytes(device) + other_processes * 2 * layout.output_bytes();
}

Workspace allocate_track(Backend& backend, Layout layout, int other_processes) {
  const std::size_t free = backend.allocator->free_bytes() / 10 * 9;
  if (free < layout.bytes())
    throw CapacityError("it needs {} of memory", bytes_text(layout.bytes()));
  const std::size_t spare =
      free - std::min(free, headroom(backend.device, layout, other_processes));
  const auto fitting =
      static_cast<int>(std::clamp<std::size_t>(spare / layout.bytes(), 1, kMostSlots));
  // Two even for a large image, where lines that a GPU was asked to keep would be reused.
  const int fewest = backend.device.backend == BackendKind::cuda ? 2 : 1;
  layout.slots = std::min(std::max(slots_to_outrun_cache(backend.device, layout), fewest), fitting);
  return {*backend.allocator, layout, other_processes > 0 ? Placement::shared : Placement::device};
}

}  // namespace

Trial TrialSequence::next(Timing timing) {
  if (timing == Timing::gpumode) return {timing, 0, kLaunchesOnOneSlot};
  const Trial trial{timing, next_slot_,
                    timing == Timing::cold ? 1 : std::max(launches_to_outrun_cache_, 3)};
  next_slot_ = (trial.last_slot() + 1) % slots_;
  return trial;
}

Track::Track(Backend& backend, Source source, Layout layout, int other_processes)
    : source_(std::move(source)),
      workspace_(allocate_track(backend, layout, other_processes)),
      trials_(workspace_.layout().slots, slots_to_outrun_cache(backend.device, layout)) {
  refill(backend);
}

void Track::refill(Backend& backend) {
  source_.write_to(backend, workspace_.input());
  for (int slot = 0; slot < workspace_.layout().slots; ++slot) {
    if (slot > 0) backend.queue->copy(workspace_.input(), workspace_.input(slot));
    // Written now, so that no kernel is the first to touch these pages.
    const PixelSpan output = workspace_.output(slot);
    backend.passes->fill(output, poison_bits(output.format.type));
  }
  backend.queue->wait();
}

}  // namespace lumascope
