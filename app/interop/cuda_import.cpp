#include "interop/cuda_import.hpp"

#include <unistd.h>

namespace lumascope {
namespace {

template <class Info>
int export_fd(const gfx::Gpu& gpu, const char* function, const Info& info) {
  using Export = VkResult (*)(VkDevice, const Info*, int*);
  int fd = -1;
  gfx::check(reinterpret_cast<Export>(vkGetDeviceProcAddr(gpu.device(), function))(gpu.device(),
                                                                                   &info, &fd),
             function);
  return fd;
}

/// CUDA takes over the descriptor only if the import succeeds.
void check_import(cudaError_t status, int fd, const char* call) {
  if (status != cudaSuccess) close(fd);
  check(status, call);
}

}  // namespace

ImportedImage::ImportedImage(const gfx::Gpu& gpu, const gfx::Image& image) : size_(image.size()) {
  // Drivers pad rows even at round widths.
  const VkImageSubresource colour{VK_IMAGE_ASPECT_COLOR_BIT};
  vkGetImageSubresourceLayout(gpu.device(), image.handle(), &colour, &layout_);

  cudaExternalMemoryHandleDesc handle{};
  handle.type = cudaExternalMemoryHandleTypeOpaqueFd;
  handle.size = image.allocated_bytes();
  handle.flags = cudaExternalMemoryDedicated;  // Every gfx::Image is.
  handle.handle.fd =
      export_fd(gpu, "vkGetMemoryFdKHR",
                VkMemoryGetFdInfoKHR{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                     .memory = image.memory(),
                                     .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT});
  cudaExternalMemory_t memory = nullptr;
  check_import(cudaImportExternalMemory(&memory, &handle), handle.handle.fd,
               "cudaImportExternalMemory");
  memory_.reset(memory);

  cudaExternalMemoryBufferDesc whole{};
  whole.size = handle.size;
  void* mapping = nullptr;
  check(cudaExternalMemoryGetMappedBuffer(&mapping, memory, &whole),
        "cudaExternalMemoryGetMappedBuffer");
  mapping_.reset(static_cast<std::byte*>(mapping));
}

SharedTimeline::SharedTimeline(const gfx::Gpu& gpu) {
  constexpr auto kAsFd = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
  const VkExportSemaphoreCreateInfo exportable{
      .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, .handleTypes = kAsFd};
  vulkan_ = gpu.make_semaphore(VK_SEMAPHORE_TYPE_TIMELINE, &exportable);

  cudaExternalSemaphoreHandleDesc handle{};
  handle.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
  handle.handle.fd =
      export_fd(gpu, "vkGetSemaphoreFdKHR",
                VkSemaphoreGetFdInfoKHR{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                        .semaphore = vulkan_.get(),
                                        .handleType = kAsFd});
  cudaExternalSemaphore_t semaphore = nullptr;
  check_import(cudaImportExternalSemaphore(&semaphore, &handle), handle.handle.fd,
               "cudaImportExternalSemaphore");
  cuda_.reset(semaphore);
}

void SharedTimeline::wait(cudaStream_t stream) const {
  cudaExternalSemaphore_t semaphore = cuda_.get();
  cudaExternalSemaphoreWaitParams until{};
  until.params.fence.value = value_;
  check(cudaWaitExternalSemaphoresAsync(&semaphore, &until, 1, stream),
        "cudaWaitExternalSemaphoresAsync");
}

void SharedTimeline::signal(cudaStream_t stream) {
  cudaExternalSemaphore_t semaphore = cuda_.get();
  cudaExternalSemaphoreSignalParams next{};
  next.params.fence.value = value_ + 1;
  check(cudaSignalExternalSemaphoresAsync(&semaphore, &next, 1, stream),
        "cudaSignalExternalSemaphoresAsync");
  // Only now, so that nothing ever waits for a signal that failed to enqueue.
  ++value_;
}

}  // namespace lumascope
