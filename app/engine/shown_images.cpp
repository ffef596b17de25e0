#include "engine/shown_images.hpp"

#include <cstring>

#include "verify/convert.hpp"

namespace lumascope {

ShownImages::ShownImages(Devices& devices)
    : devices_(devices),
      backend_(*devices.backend),
      probe_(backend_.allocator->allocate(Probe::kMostPixels * Formats{}.bytes_per_pixel(),
                                          Placement::host)) {}

void ShownImages::resize(Size size) {
  if (transport_ && transport_->size() == size) return;
  transport_ = devices_.route.transport == TransportKind::zero_copy
                   ? make_zero_copy_transport(backend_, devices_.gpu, size)
                   : make_staged_transport(backend_, devices_.gpu, size);
  source_.reset();
}

const Planes& ShownImages::planes() {
  return planes_ ? *planes_ : planes_.emplace(transport_->begin_compute());
}

bool ShownImages::replace_source(const Source& source, PixelFormat rounded_to) {
  const std::pair next{source, rounded_to};
  const bool is_new = std::exchange(source_, next) != next;
  changed_.source |= is_new;
  return is_new;
}

Workspace ShownImages::as_workspace() {
  return {planes().source, planes().result};
}

void ShownImages::show_source(const Source& source) {
  if (replace_source(source, kRgbFloat)) source.write_to(backend_, planes().source.pixels);
}

DisplayRequest ShownImages::request_for(const Source& source, const Formats& formats, bool in_place,
                                        const DisplayOptions& options) {
  const Planes& to = planes();
  DisplayRequest request{options.histogram_range};
  if (replace_source(source, formats.input) && !in_place)
    request.source = to.source.pixels.as<float, 3>();
  if (!in_place) request.result = to.result.pixels.as<float, 1>();
  changed_.result = true;
  if (options.marks) {
    request.marks = to.marks;
    request.mark_scale = *options.marks;
    request.error_range = options.error_range;
    changed_.marks = true;
  }
  return request;
}

Probe ShownImages::read_probe(Rect area) {
  const auto pixels = static_cast<std::size_t>(area.size.pixels());
  if (pixels == 0) return {};
  const auto rgb = RgbSpan::dense(probe_.data<float>(), area.size);
  const auto gray = GraySpan::dense(rgb.row(area.size.height), area.size);
  Queue& queue = *backend_.queue;
  queue.copy(pixels_of(planes().source.pixels.as<float, 3>().crop(area)), pixels_of(rgb));
  queue.copy(pixels_of(planes().result.pixels.as<float, 1>().crop(area)), pixels_of(gray));
  queue.wait();
  return {area, {probe_.data<Rgb>(), probe_.data<Rgb>() + pixels}, {gray.data, gray.data + pixels}};
}

PackedImage ShownImages::read_result() {
  PackedImage gray = download(*backend_.queue, planes().result.pixels);
  end_turn();
  return gray;
}

void ShownImages::end_turn() {
  if (!std::exchange(planes_, std::nullopt)) return;
  transport_->end_compute(std::exchange(changed_, {}));
  backend_.queue->wait();
}

}  // namespace lumascope
