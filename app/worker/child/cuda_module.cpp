#include "worker/child/cuda_module.hpp"

#include <bit>

namespace lumascope::worker {

CudaModule::CudaModule(const char* file) {
  LUMASCOPE_DRIVER(cuModuleLoad)(&module_, file);
}

CUfunction CudaModule::function(const char* symbol) const {
  CUfunction found = nullptr;
  LUMASCOPE_DRIVER(cuModuleGetFunction)(&found, module_, symbol);
  return found;
}

std::span<std::byte> CudaModule::variable(const char* symbol) const {
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  LUMASCOPE_DRIVER(cuModuleGetGlobal)(&address, &bytes, module_, symbol);
  return {std::bit_cast<std::byte*>(address), bytes};
}

void launch_function(CUfunction function, const LumascopeLaunch& launch) {
  static const auto start = LUMASCOPE_DRIVER(cuLaunchKernel);
  const auto& [x, y, z] = launch.grid;
  start(function, x, y, z, launch.block[0], launch.block[1], launch.block[2],
        static_cast<unsigned>(launch.shared_bytes), static_cast<CUstream>(launch.stream),
        launch.arguments, nullptr);
}

}  // namespace lumascope::worker
