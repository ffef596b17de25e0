#include "backend/cuda_backend.hpp"

#include <bit>
#include <thread>

#include "backend/cuda_builtins.hpp"
#include "backend/cuda_devices.hpp"
#include "backend/nvml.hpp"
#include "core/stopwatch.hpp"
#include "cuda/gate.hpp"
#include "cuda/generate.hpp"
#include "cuda/inspect.hpp"

namespace lumascope {
namespace {

template <auto Release>
Buffer own(void* memory, std::size_t bytes) {
  return {{static_cast<std::byte*>(memory), CudaDeleter<Release>{}}, bytes};
}

}  // namespace

CudaBackend::CudaBackend(const DeviceInfo& device, bool on_default_stream) {
  device_ = device;
  use_on_this_thread();
  if (!on_default_stream) {
    cudaStream_t created = nullptr;
    check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), "cudaStreamCreate");
    own_stream_.reset(created);
    builtins_ = cuda_builtins(device.ordinal, created);
  }
  for (Event& moment : moments_) moment = make_event(cudaEventDefault);
  multiprocessors_ = cuda_attribute(cudaDevAttrMultiProcessorCount, device.ordinal);
  scratch_ = allocate(sizeof(cuda::InspectionScratch), Placement::device);
  inspection_ = allocate(sizeof(Inspection), Placement::host);
  fingerprint_ = allocate(sizeof(std::uint64_t), Placement::device);
  gate_ = allocate(sizeof(cuda::Gate), Placement::host);
  check(cudaMemsetAsync(scratch_.data(), 0, scratch_.bytes, stream()), "cudaMemsetAsync");
}

CudaBackend::Event CudaBackend::make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "cudaEventCreate");
  return Event(event);
}

void CudaBackend::use_on_this_thread() {
  check(cudaSetDevice(device_.ordinal), "cudaSetDevice");
}

std::size_t CudaBackend::free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  return free;
}

Buffer CudaBackend::allocate(std::size_t bytes, Placement placement) {
  void* memory = nullptr;
  if (placement == Placement::host) {
    check(cudaMallocHost(&memory, bytes), "cudaMallocHost");
    return own<cudaFreeHost>(memory, bytes);
  }
  // CUDA shares whole 2 MiB pages, and would otherwise put our other buffers on the same page.
  const std::size_t padded = placement == Placement::shared ? round_up(bytes, 1UL << 21U) : bytes;
  check(cudaMalloc(&memory, padded), "allocating " + bytes_text(bytes));
  Buffer buffer = own<cudaFree>(memory, bytes);
  if (placement == Placement::shared) {
    cudaIpcMemHandle_t handle{};
    check(cudaIpcGetMemHandle(&handle, memory), "cudaIpcGetMemHandle");
    buffer.handle = std::bit_cast<ShareHandle>(handle);
  }
  return buffer;
}

Buffer CudaBackend::import(const ShareHandle& handle, std::size_t bytes) {
  void* memory = nullptr;
  check(cudaIpcOpenMemHandle(&memory, std::bit_cast<cudaIpcMemHandle_t>(handle),
                             cudaIpcMemLazyEnablePeerAccess),
        "cudaIpcOpenMemHandle");
  return own<cudaIpcCloseMemHandle>(memory, bytes);
}

std::shared_ptr<void> CudaBackend::pin(std::span<std::byte> memory) {
  if (cudaHostRegister(memory.data(), memory.size(), cudaHostRegisterDefault) == cudaSuccess) {
    return {memory.data(), CudaDeleter<cudaHostUnregister>{}};
  }
  // Some drivers' mappings cannot be pinned. Copies still work, through CUDA's own pinned buffer.
  static_cast<void>(cudaGetLastError());
  return {};
}

void CudaBackend::copy_rows(const void* from, std::size_t from_pitch, void* to,
                            std::size_t to_pitch, std::size_t row_bytes, int rows) {
  check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, cudaMemcpyDefault,
                          stream()),
        "cudaMemcpy2DAsync");
}

void CudaBackend::fill(GraySpan floats, std::uint32_t bits) {
  check(cuda::launch_fill(floats, bits, stream()), "the fill kernel");
}

void CudaBackend::generate(const PatternSpec& spec, RgbSpan rgb) {
  check(cuda::launch_pattern(spec, rgb, stream()), "the pattern kernel");
}

void CudaBackend::inspect(const InspectionJob& job) {
  check(cuda::launch_inspection(job, multiprocessors_, scratch_.data<cuda::InspectionScratch>(),
                                inspection_.data<Inspection>(), stream()),
        "the inspection kernel");
}

void CudaBackend::wait() {
  // Polled, because CUDA's own waits have no timeout.
  const Stopwatch waiting;
  cudaError_t status = cudaSuccess;
  while ((status = cudaStreamQuery(stream())) == cudaErrorNotReady) {
    if (waiting.seconds() > kDeviceTimeoutSeconds) abandon_device("CUDA");
    if (waiting.seconds() > 2e-3) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  check(status, "cudaStreamQuery");
}

Inspection CudaBackend::inspection() {
  wait();
  return *inspection_.data<Inspection>();
}

std::uint64_t CudaBackend::fingerprint(std::span<const std::byte> memory) {
  auto* const sum = fingerprint_.data<std::uint64_t>();
  check(cudaMemsetAsync(sum, 0, sizeof(*sum), stream()), "cudaMemsetAsync");
  check(cuda::launch_fingerprint(reinterpret_cast<const std::uint32_t*>(memory.data()),
                                 memory.size() / 4, sum, stream()),
        "the fingerprint kernel");
  std::uint64_t result = 0;
  wait();
  copy_rows(sum, sizeof(result), &result, sizeof(result), sizeof(result), 1);
  wait();
  return result;
}

void CudaBackend::mark(Moment moment) {
  check(cudaEventRecord(event(moment), stream()), "cudaEventRecord");
}

double CudaBackend::microseconds(Moment from, Moment to) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, event(from), event(to)), "cudaEventElapsedTime");
  return 1e3 * milliseconds;
}

void CudaBackend::reset_cache_hints() {
  if (cuda_attribute(cudaDevAttrMaxPersistingL2CacheSize, device_.ordinal) > 0) {
    check(cudaCtxResetPersistingL2Cache(), "cudaCtxResetPersistingL2Cache");
  }
}

void CudaBackend::flush_cache() {
  if (!flush_.memory) {
    flush_ = allocate(std::max(4 * device_.cache_bytes, 256UL << 20U), Placement::device);
  }
  check(cudaMemsetAsync(flush_.data(), 0, flush_.bytes, stream()), "cudaMemsetAsync");
}

bool CudaBackend::run_held(const std::function<void()>& enqueue) {
  auto* const gate = gate_.data<cuda::Gate>();
  gate->open = 0;
  gate->timed_out = 0;
  check(cuda::launch_gate(gate, stream()), "the gate kernel");
  enqueue();
  gate->open = 1;
  wait();
  return gate->timed_out == 0;
}

bool CudaBackend::is_throttled() {
  std::array<char, 32> address{};
  check(cudaDeviceGetPCIBusId(address.data(), address.size(), device_.ordinal),
        "cudaDeviceGetPCIBusId");
  return nvml::is_throttled(address.data());
}

}  // namespace lumascope
