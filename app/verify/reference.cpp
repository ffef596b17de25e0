#include "verify/reference.hpp"

#include "backend/open.hpp"
#include "verify/convert.hpp"
#include "worker/open_kernel.hpp"

namespace lumascope {
namespace {

/// A benchmark goes back and forth between this many inputs.
constexpr std::size_t kMostKnown = 3;
/// In every format it ends on a multiple of 256 bytes, and so right at the fence.
constexpr Size kTrySize{64, 64};

DeviceInfo device_for(const KernelSpec& spec, const DeviceInfo& judged_on) {
  const BackendKind needed = spec.backend();
  if (needed == BackendKind::automatic || needed == judged_on.backend) return judged_on;
  return find_devices({needed}).devices.front();
}

}  // namespace

Reference::Reference(KernelSpec spec, const Formats& formats, const DeviceInfo& judged_on,
                     const std::stop_token& stop)
    : spec_(std::move(spec)),
      formats_(formats),
      backend_(open_backend(device_for(spec_, judged_on))),
      kernel_(make_kernel(spec_, formats_, *backend_, stop)),
      runner_(*backend_, *kernel_, 1, stop) {}

Reference::Reference(const Reference& loaded, const std::stop_token& stop)
    : spec_(loaded.spec_),
      formats_(loaded.formats_),
      backend_(open_backend(loaded.backend_->device)),
      kernel_(loaded.kernel_->fresh_copy(stop)),
      runner_(*backend_, *kernel_, 1, stop),
      most_pixels_done_(kTrySize.pixels()) {}

void Reference::refuse(Size size, std::string_view what) const {
  throw ReferenceError(
      "the reference failed at {}, with --pixels {}:{}, so there is no verdict: {}",
      to_string(size), to_string(formats_.input), to_string(formats_.output), what);
}

void Reference::load() {
  try {
    kernel_->load();
  } catch (const KernelError& error) {
    throw ReferenceError("the reference {}", error.what());
  } catch (const InputError& error) {
    throw ReferenceError("the reference {}", error.what());
  }
  try {
    run({kTrySize, {Pattern::noise}});
    // What it would read there is a guard band, and a right kernel would differ from the result.
    if (kernel_->reads_outside_input(runner_.workspace_for({kTrySize, formats_}), {}))
      refuse(kTrySize, spec_.name() + " reads outside its input");
  } catch (const KernelError& error) {
    refuse(kTrySize, error.what());
  }
}

PixelView Reference::run(const Source& source) {
  backend_->queue->use_on_this_thread();
  RunChecker checker(runner_.workspace_for({source.size, formats_}));
  if (const Audit audit = checker.audit_writes(*backend_, *kernel_, source); !audit.passed()) {
    std::string facts = join(describe(audit, source.size, formats_), " ");
    if (audit.guards.overrun > 0) facts += " If it writes colour, say so with --pixels IN:OUT.";
    refuse(source.size, formatted("{}: {}", spec_.name(), facts));
  }
  most_pixels_done_ = std::max(most_pixels_done_, source.size.pixels());
  return checker.workspace().output();
}

ExpectedImage Reference::result_for(Backend& backend, PixelView input, std::uint64_t fingerprint) {
  const std::scoped_lock lock(mutex_);
  const Size size = input.size;
  std::erase_if(known_, [&](const Known& one) { return one.image.pixels.size != size; });
  const auto known = std::ranges::find(known_, fingerprint, &Known::fingerprint);
  if (known != known_.end()) return known->image;
  if (known_.size() == kMostKnown) known_.pop_front();

  const ReferenceLimit too_slow("the reference {} is too slow for it, unless --timeout is raised",
                                spec_.name());
  if (size.pixels() >= too_many_pixels_) throw ReferenceLimit(too_slow);
  try {
    const PixelView result = run(Source::borrowing(download(*backend.queue, input).view()));
    backend.queue->use_on_this_thread();
    const Buffer memory = backend.allocator->allocate(result.bytes(), Placement::device);
    const PixelSpan copy = PixelSpan::dense(memory.data(), size, result.format);
    // Only CUDA reaches the memory of both.
    Queue& queue = *(backend.device.backend == BackendKind::cuda ? backend : *backend_).queue;
    queue.copy(result, copy);
    queue.wait();
    return known_.emplace_back(fingerprint, ExpectedImage{memory, copy}).image;
  } catch (const KernelHang& error) {
    if (size.pixels() <= most_pixels_done_) refuse(size, error.what());
    too_many_pixels_ = size.pixels();
    throw ReferenceLimit(too_slow);
  } catch (const KernelError& error) {
    refuse(size, error.what());
  } catch (const CapacityError& error) {
    throw ReferenceLimit("the reference cannot take it: {}", error.what());
  }
}

}  // namespace lumascope
