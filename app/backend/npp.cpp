// NPP is loaded at run time, so the two structures that it takes by value are declared here.

#include <climits>

#include "backend/cuda_builtins.hpp"
#include "backend/cuda_check.hpp"
#include "backend/cuda_devices.hpp"
#include "core/shared_library.hpp"

namespace lumascope {
namespace {

struct NppContext {
  cudaStream_t stream;
  int device;
  int multiprocessors;
  int threads_per_multiprocessor;
  int threads_per_block;
  std::size_t shared_bytes_per_block;
  int major;
  int minor;
  unsigned stream_flags;
  int reserved;
};

using ColorToGray = int(const float* rgb, int rgb_pitch, float* gray, int gray_pitch, Size size,
                        const float* weights, NppContext context);

}  // namespace

std::optional<Builtin> npp_builtin(int ordinal, cudaStream_t stream) {
  constexpr const char* kFunction = "nppiColorToGray_32f_C3C1R_Ctx";
  const std::string library = formatted("libnppicc.so.{}", CUDART_VERSION / 1000);
  auto* const convert = optional_function<ColorToGray>(library.c_str(), kFunction);
  if (convert == nullptr) return std::nullopt;

  NppContext context{
      stream,
      ordinal,
      cuda_attribute(cudaDevAttrMultiProcessorCount, ordinal),
      cuda_attribute(cudaDevAttrMaxThreadsPerMultiProcessor, ordinal),
      cuda_attribute(cudaDevAttrMaxThreadsPerBlock, ordinal),
      static_cast<std::size_t>(cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlock, ordinal)),
      cuda_attribute(cudaDevAttrComputeCapabilityMajor, ordinal),
      cuda_attribute(cudaDevAttrComputeCapabilityMinor, ordinal)};
  check(cudaStreamGetFlags(stream, &context.stream_flags), "cudaStreamGetFlags");

  const auto launch = [=](RgbView rgb, GraySpan gray, const Weights& weights) {
    const int status =
        convert(rgb.data, static_cast<int>(rgb.pitch), gray.data, static_cast<int>(gray.pitch),
                rgb.size, weights.rounded().data(), context);
    // Positive values are warnings.
    if (status < 0) throw DeviceError("{} failed with status {}", kFunction, status);
  };
  // Its offsets are 32-bit, and it faults beyond them.
  return Builtin{"npp", "NVIDIA's nppiColorToGray", launch, Builtin::Role::convert, INT_MAX};
}

}  // namespace lumascope
