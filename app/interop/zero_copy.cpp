#include "backend/cuda_backend.hpp"
#include "interop/cuda_import.hpp"
#include "interop/transport.hpp"

namespace lumascope {
namespace {

gfx::Image exported_image(const gfx::Gpu& gpu, Size size, VkFormat format) {
  return {gpu, {.size = size, .format = format, .usage = gfx::kExportedUsage, .exported = true}};
}

/// Between turns the images belong to the external queue family, whoever comes next.
class ZeroCopyTransport final : public Transport {
 public:
  ZeroCopyTransport(CudaBackend& backend, const gfx::Gpu& gpu, Size size)
      : Transport(exported_image(gpu, size, gfx::kSourceFormat),
                  exported_image(gpu, size, gfx::kResultFormat),
                  exported_image(gpu, size, gfx::kMarksFormat)),
        backend_(backend),
        gpu_(gpu),
        timeline_(gpu),
        source_(gpu, source()),
        result_(gpu, result()),
        marks_(gpu, marks()) {
    // Leave UNDEFINED before CUDA's first write, or Vulkan would be free to discard it.
    gpu.run_now([this](gfx::Submission& submission) {
      barrier_all(submission, gfx::kDiscard);
      release(submission);
    });
  }
  ~ZeroCopyTransport() override { drain(backend_, gpu_); }

  Planes begin_compute() override {
    timeline_.wait(backend_.stream());
    return {source_.view<float, 3>(), result_.view<float, 1>(), marks_.view<std::uint8_t, 1>()};
  }

  void end_compute(ChangedPlanes /*changed*/) override { timeline_.signal(backend_.stream()); }

  void acquire(gfx::Submission& submission) override {
    timeline_.wait(submission);
    barrier_all(submission, {.from_family = VK_QUEUE_FAMILY_EXTERNAL,
                             .to_family = gpu_.adapter().queue_family});
  }

  void release(gfx::Submission& submission) override {
    barrier_all(submission, {.from_family = gpu_.adapter().queue_family,
                             .to_family = VK_QUEUE_FAMILY_EXTERNAL});
    timeline_.signal(submission);
  }

 private:
  CudaBackend& backend_;
  const gfx::Gpu& gpu_;
  // Members go before the base class, so CUDA lets go before Vulkan frees the images.
  SharedTimeline timeline_;
  ImportedImage source_;
  ImportedImage result_;
  ImportedImage marks_;
};

}  // namespace

std::unique_ptr<Transport> make_zero_copy_transport(Backend& backend, const gfx::Gpu& gpu,
                                                    Size size) {
  return std::make_unique<ZeroCopyTransport>(dynamic_cast<CudaBackend&>(backend), gpu, size);
}

}  // namespace lumascope
