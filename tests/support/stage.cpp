#include "support/stage.hpp"

namespace lumascope::test {
namespace {

Route route_for(const gfx::Instance& instance, BackendKind kind, TransportKind transport) {
  if (transport == TransportKind::automatic && kind == BackendKind::cuda)
    transport = TransportKind::zero_copy;
  return choose_route(find_devices({kind}), find_adapters(instance), transport);
}

ui::SessionOptions small_and_headless(ui::SessionOptions options) {
  options.workbench.size = options.workbench.size.value_or(Size{64, 48});
  options.headless = true;
  return options;
}

}  // namespace

Stage::Stage(BackendKind kind, Size window, ui::SessionOptions options, bool with_ui,
             TransportKind transport)
    : devices(route_for(instance, kind, transport), false),
      target(window),
      viewer(devices, target, small_and_headless(std::move(options)), with_ui) {
  viewer.prepare();
}

void Stage::show(const std::shared_ptr<const PackedImage>& image) {
  session.workbench.show(Source::of(image), "card ##%s.png");
  session.poll();
}

void Stage::run(int frames) {
  for (int i = 0; i < frames; ++i) viewer.frame(1.0 / 60);
}

GrayImage Stage::result() {
  const PackedImage packed = session.workbench.runner().read_result();
  GrayImage gray(packed.size());
  std::copy_n(packed.view().as<float, 1>().data, gray.size().pixels(), gray.span().data);
  return gray;
}

ui::SessionOptions flawed(BackendKind kind, const std::string& flaw) {
  const char* file =
      kind == BackendKind::cuda ? "tests/kernels/flawed.cu" : "tests/kernels/flawed.cpp";
  return {{.kernels = {KernelSpec::parse(file, {.compiler_flags = {"-DFLAW=" + flaw}})}}};
}

}  // namespace lumascope::test
