#include "bench/shared_images.hpp"

#include "backend/kernel.hpp"
#include "core/statistics.hpp"

namespace lumascope {

double time_images_over_dense(Devices& devices, std::string_view kernel, Size size,
                              const StopRule& rule) {
  Backend& backend = *devices.backend;
  const Builtin& builtin = find_builtin(backend, kernel);
  const Layout layout{size};
  const Workspace dense{backend.allocate(layout.bytes(), Placement::device), layout};
  const std::unique_ptr<Transport> transport = make_zero_copy_transport(backend, devices.gpu, size);
  const Planes images = transport->begin_compute();

  LaunchTimer timer;
  const auto contender = [&](RgbSpan rgb, GraySpan gray) {
    backend.generate({Pattern::noise}, rgb);
    builtin.launch(rgb, gray, {});
    return Contender{[&, rgb, gray] {
      return timer.time(backend, {}, [&](int /*slot*/) { builtin.launch(rgb, gray, {}); });
    }};
  };
  std::array both = {contender(images.source, images.result), contender(dense.rgb(), dense.gray())};
  race(both, rule, [](double /*share*/) {});
  transport->end_compute({});
  return summarise(both[0].times).median / summarise(both[1].times).median;
}

}  // namespace lumascope
