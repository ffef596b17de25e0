#include <bit>

#include "backend/cuda_parts.hpp"

namespace lumascope {
namespace {

template <auto Release>
Buffer own(void* memory, std::size_t bytes) {
  return {{static_cast<std::byte*>(memory), CudaDeleter<Release>{}}, bytes};
}

class CudaAllocator final : public Allocator {
 public:
  std::size_t free_bytes() override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return free;
  }

  Buffer allocate(std::size_t bytes, Placement placement) override {
    if (placement == Placement::fenced) return allocate_cuda_fenced(bytes);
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
      if (cudaIpcGetMemHandle(&handle, memory) == cudaSuccess) {
        buffer.handle = std::bit_cast<ShareHandle>(handle);
      } else {
        // As it may under WSL2. The worker then gets copies: see worker/relay.hpp.
        static_cast<void>(cudaGetLastError());
      }
    }
    return buffer;
  }

  Buffer import(const ShareHandle& handle, std::size_t bytes) override {
    void* memory = nullptr;
    check(cudaIpcOpenMemHandle(&memory, std::bit_cast<cudaIpcMemHandle_t>(handle),
                               cudaIpcMemLazyEnablePeerAccess),
          "cudaIpcOpenMemHandle");
    Buffer buffer = own<cudaIpcCloseMemHandle>(memory, bytes);
    buffer.handle = handle;
    return buffer;
  }

  std::shared_ptr<void> pin(std::span<std::byte> memory) override {
    if (cudaHostRegister(memory.data(), memory.size(), cudaHostRegisterDefault) == cudaSuccess) {
      return {memory.data(), CudaDeleter<cudaHostUnregister>{}};
    }
    // Some drivers' mappings cannot be pinned. Copies still work, through CUDA's own pinned buffer.
    static_cast<void>(cudaGetLastError());
    return {};
  }
};

}  // namespace

std::unique_ptr<Allocator> make_cuda_allocator() {
  return std::make_unique<CudaAllocator>();
}

}  // namespace lumascope
