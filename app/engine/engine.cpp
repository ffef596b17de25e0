#include "engine/engine.hpp"

#include "core/bandwidth.hpp"

namespace lumascope {

Engine::Engine(Backend& backend, const gfx::Gpu& gpu, TransportKind transport)
    : backend_(backend), gpu_(gpu), kind_(transport) {
  for (Buffer& probe : probes_) {
    probe = backend.allocate(kMaxProbePixels * kBytesPerPixel, Placement::host);
  }
}

void Engine::resize(Size size) {
  if (transport_ && transport_->result().size() == size) return;
  transport_ = kind_ == TransportKind::zero_copy ? make_zero_copy_transport(backend_, gpu_, size)
                                                 : make_staged_transport(backend_, gpu_, size);
  shown_.reset();
  report_ = {};
}

void Engine::begin(const FrameJob& job) {
  const Scrutiny& scrutiny = job.scrutiny;
  const bool new_source = shown_ != job.source;
  const bool converts = static_cast<bool>(job.convert);
  has_result_ = converts || (has_result_ && !new_source);
  inspecting_ = has_result_ && (converts || scrutiny != report_.scrutiny);
  shown_ = job.source;
  next_ = report_;
  next_.converted = converts;
  next_.scrutiny = scrutiny;
  if (!new_source && !inspecting_ && job.probe == report_.probe.area) return;

  const Planes planes = transport_->begin_compute();
  backend_.mark(Moment::begin);
  if (new_source) job.source.write_to(backend_, planes.source);
  // So that a pixel left over from the last frame cannot pass.
  if (converts || new_source) backend_.fill(planes.result, kPoisonBits);
  backend_.mark(Moment::kernel_begin);
  if (converts) job.convert(planes.source, planes.result);
  backend_.mark(Moment::kernel_end);
  if (inspecting_) {
    backend_.inspect({planes.source, planes.result, scrutiny.criteria, scrutiny.histogram_range,
                      scrutiny.marks ? planes.marks : MarkSpan{},
                      scrutiny.marks.value_or(ErrorScale{})});
  }
  backend_.mark(Moment::end);
  next_.probe = copy_probe(planes, job.probe);
  transport_->end_compute({new_source, converts || new_source, inspecting_ && scrutiny.marks});
}

Probe Engine::copy_probe(const Planes& planes, Rect area) {
  if (area.size.pixels() == 0) return {area};
  std::swap(probes_[0], probes_[1]);
  const auto rgb = RgbSpan::dense(probes_[0].data<float>(), area.size);
  const auto gray = GraySpan::dense(rgb.row(area.size.height), area.size);
  backend_.copy(planes.source.crop(area), rgb);
  backend_.copy(planes.result.crop(area), gray);
  return {area, rgb, gray};
}

const FrameReport& Engine::finish() {
  backend_.wait();
  report_ = next_;
  if (!has_result_) report_.inspection.reset();
  if (inspecting_) report_.inspection = backend_.inspection();
  if (report_.converted) {
    report_.source_us = backend_.microseconds(Moment::begin, Moment::kernel_begin);
    report_.kernel_us = backend_.microseconds(Moment::kernel_begin, Moment::kernel_end);
    report_.verify_us = backend_.microseconds(Moment::kernel_end, Moment::end);
  }
  return report_;
}

GrayImage Engine::read_result() {
  GrayImage gray(transport_->result().size());
  const GrayView result = transport_->begin_compute().result;
  backend_.wait();
  backend_.copy(result, gray.span());
  transport_->end_compute({});
  backend_.wait();
  return gray;
}

}  // namespace lumascope
