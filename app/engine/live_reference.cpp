#include "engine/live_reference.hpp"

namespace lumascope {

LiveReference::LiveReference(KernelSpec spec, const Formats& formats, DeviceInfo judged_on,
                             Disposer& disposer)
    : spec_(std::move(spec)),
      formats_(formats),
      judged_on_(std::move(judged_on)),
      disposer_(disposer) {
  watch_.watch({spec_.source});
  rebuild();
}

LiveReference::~LiveReference() {
  // A run that is waiting for it must not hold up the end of the program.
  current_.stop.request_stop();
}

void LiveReference::rebuild() {
  if (build_.pending()) disposer_.dispose(std::move(build_));
  build_ = Task<Build>([spec = spec_, formats = formats_,
                        device = judged_on_](const std::stop_token& cancel) {
    Build build{.files = {spec.source}};
    const std::stop_callback forward(cancel,
                                     [stop = build.stop]() mutable { stop.request_stop(); });
    try {
      build.reference = std::make_shared<Reference>(spec, formats, device, build.stop.get_token());
      build.reference->load();
    } catch (const Error& error) {
      build.error = error.what();
    }
    if (build.reference) build.files = build.reference->sources();
    if (!build.error.empty()) build.reference.reset();
    return build;
  });
}

bool LiveReference::poll() {
  if (watch_.saved()) rebuild();
  if (!build_.ready()) return false;
  current_.stop.request_stop();
  disposer_.dispose(std::exchange(current_, build_.take()));
  watch_.watch(current_.files);
  return true;
}

}  // namespace lumascope
