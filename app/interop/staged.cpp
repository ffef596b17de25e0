#include "core/bandwidth.hpp"
#include "interop/transport.hpp"

namespace lumascope {
namespace {

gfx::Image staged_image(const gfx::Gpu& gpu, Size size, VkFormat format, std::uint32_t layers = 1) {
  return {gpu, {size, format, gfx::kExportedUsage | VK_IMAGE_USAGE_TRANSFER_DST_BIT, layers}};
}

/// One plane on its way from the back end's memory, through the host's, to an image.
template <class T, int Channels>
class StagedPlane {
 public:
  StagedPlane(Backend& backend, const gfx::Gpu& gpu, const gfx::Image& image)
      : image_(image),
        device_(backend.allocate(image.size().pixels() * Channels * sizeof(T), Placement::device)),
        host_(gpu, device_.bytes),
        pinned_(backend.pin(host_.bytes())) {}

  View<T, Channels> view() const { return dense(device_.data()); }

  void download(Backend& backend) {
    backend.copy(view(), dense(host_.bytes().data()));
    pending_ = true;
  }

  void upload(VkCommandBuffer commands) {
    if (!std::exchange(pending_, false)) return;
    const VkExtent3D extent = gfx::extent_of(image_.size());
    for (std::uint32_t layer = 0; layer < image_.layers(); ++layer) {
      const VkBufferImageCopy part{.bufferOffset = sizeof(T) * layer * extent.width,
                                   .bufferRowLength = Channels * extent.width,
                                   .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, layer, 1},
                                   .imageExtent = extent};
      vkCmdCopyBufferToImage(commands, host_.handle(), image_.handle(), VK_IMAGE_LAYOUT_GENERAL, 1,
                             &part);
    }
  }

 private:
  View<T, Channels> dense(std::byte* data) const {
    return View<T, Channels>::dense(reinterpret_cast<T*>(data), image_.size());
  }

  const gfx::Image& image_;
  Buffer device_;
  gfx::HostBuffer host_;
  std::shared_ptr<void> pinned_;
  bool pending_ = false;
};

/// Vulkan does not promise RGB float images, so the source is three layers of single floats.
class StagedTransport final : public Transport {
 public:
  StagedTransport(Backend& backend, const gfx::Gpu& gpu, Size size)
      : Transport(staged_image(gpu, size, gfx::kResultFormat, 3),
                  staged_image(gpu, size, gfx::kResultFormat),
                  staged_image(gpu, size, gfx::kMarksFormat)),
        backend_(backend),
        gpu_(gpu),
        uploaded_(gpu.make_semaphore(VK_SEMAPHORE_TYPE_TIMELINE)),
        source_(backend, gpu, source()),
        result_(backend, gpu, result()),
        marks_(backend, gpu, marks()) {
    gpu.run_now([this](gfx::Submission& submission) { barrier_all(submission, gfx::kDiscard); });
  }
  ~StagedTransport() override { drain(backend_, gpu_); }

  Planes begin_compute() override { return {source_.view(), result_.view(), marks_.view()}; }

  void end_compute(ChangedPlanes changed) override {
    // Vulkan may still be reading the host buffers for the last frame.
    VkSemaphore uploaded = uploaded_.get();
    const VkSemaphoreWaitInfo last{
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &uploaded, &turns_};
    gfx::check(vkWaitSemaphores(gpu_.device(), &last, gfx::kTimeoutNanoseconds),
               "vkWaitSemaphores");
    if (changed.source) source_.download(backend_);
    if (changed.result) result_.download(backend_);
    if (changed.marks) marks_.download(backend_);
  }

  void acquire(gfx::Submission& submission) override {
    barrier_all(submission, {});
    source_.upload(submission.commands);
    result_.upload(submission.commands);
    marks_.upload(submission.commands);
    barrier_all(submission, {});
  }

  void release(gfx::Submission& submission) override {
    submission.signal(uploaded_.get(), ++turns_);
  }

 private:
  Backend& backend_;
  const gfx::Gpu& gpu_;
  gfx::Semaphore uploaded_;
  std::uint64_t turns_ = 0;
  StagedPlane<float, 3> source_;
  StagedPlane<float, 1> result_;
  StagedPlane<std::uint8_t, 1> marks_;
};

}  // namespace

std::unique_ptr<Transport> make_staged_transport(Backend& backend, const gfx::Gpu& gpu, Size size) {
  // Linux would grant each part alone, and kill the process when all are used. The parts are the
  // back end's planes, the host buffers and, without a GPU, the images.
  const std::size_t bytes = 3 * (kBytesPerPixel + 1) * size.pixels();
  if (backend.device().backend == BackendKind::cpu && bytes > backend.free_bytes()) {
    throw CapacityError("{} needs {} of memory to show: use a smaller image", to_string(size),
                        bytes_text(bytes));
  }
  return std::make_unique<StagedTransport>(backend, gpu, size);
}

}  // namespace lumascope
