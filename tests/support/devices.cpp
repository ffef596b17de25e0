#include "support/devices.hpp"

namespace lumascope::test {

std::unique_ptr<Backend> open_if_present(BackendKind kind) {
  const DeviceInfo device =
      find_devices({kind == BackendKind::cpu ? kind : BackendKind::automatic}).devices.front();
  return device.backend == kind ? open_backend(device) : nullptr;
}

void OnEachBackend::SetUp() {
  backend = open_if_present(GetParam());
  if (!backend) GTEST_SKIP() << "skipped: no CUDA device";
}

}  // namespace lumascope::test
