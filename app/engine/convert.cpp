#include "engine/convert.hpp"

#include "core/pattern_pixels.hpp"

namespace lumascope {
namespace {

Workspace allocate(Backend& backend, Size size, Placement placement) {
  const Layout layout{size};
  return {backend.allocate(layout.bytes(), placement), layout};
}

GrayImage download(Backend& backend, const Workspace& workspace) {
  GrayImage gray(workspace.layout.size);
  backend.wait();
  backend.copy(workspace.gray(), gray.span());
  backend.wait();
  return gray;
}

}  // namespace

Converted convert(Backend& backend, Kernel& kernel, const RgbImage& rgb, const Criteria& criteria) {
  const Workspace workspace = allocate(backend, rgb.size(), kernel.placement());
  const Source borrowed = Source::of({&rgb, [](const RgbImage* /*the caller's*/) {}});
  const Audit audit = audit_run(backend, workspace, 0, borrowed, criteria,
                                [&] { kernel.run(workspace, criteria.weights); });
  return {download(backend, workspace), audit};
}

GrayImage convert(Backend& backend, const Builtin& kernel, const RgbImage& rgb,
                  const Weights& weights) {
  if (const auto refusal = builtin_refusal(kernel, Layout{rgb.size()}.rgb_bytes())) {
    throw CapacityError("{}", *refusal);
  }
  if (backend.device().backend == BackendKind::cpu) {
    GrayImage gray(rgb.size());
    kernel.launch(rgb.view(), gray.span(), weights);
    return gray;
  }
  const Workspace workspace = allocate(backend, rgb.size(), Placement::device);
  backend.copy(rgb.view(), workspace.rgb());
  kernel.launch(workspace.rgb(), workspace.gray(), weights);
  return download(backend, workspace);
}

ValueSample take_value_sample(Backend& backend, Kernel& kernel, const Weights& weights) {
  // A round size, so that faults at the edges stay out of the evidence.
  constexpr Size kSize{256, 256};
  RgbImage rgb(kSize);
  float* sample = rgb.span().data;
  for (std::uint32_t pixel = 0; pixel < kSize.pixels(); ++pixel) {
    const Rgb unit = pattern::noise(pixel, 0);
    for (const float value : {unit.r, unit.g, unit.b}) *sample++ = 2 * value - 0.5F;
  }
  GrayImage gray = convert(backend, kernel, rgb, {weights}).gray;
  return {std::move(rgb), std::move(gray)};
}

}  // namespace lumascope
