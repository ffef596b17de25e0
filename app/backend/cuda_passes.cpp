#include "backend/cuda_devices.hpp"
#include "backend/cuda_parts.hpp"
#include "cuda/inspect.hpp"
#include "cuda/passes.hpp"

namespace lumascope {
namespace {

class CudaPasses final : public PixelPasses {
 public:
  CudaPasses(CudaQueue& queue, Allocator& allocator)
      : queue_(queue),
        multiprocessors_(cuda_attribute(cudaDevAttrMultiProcessorCount, queue.ordinal())),
        scratch_(allocator.allocate(sizeof(cuda::InspectionScratch), Placement::device)),
        sum_(allocator.allocate(sizeof(std::uint64_t), Placement::device)),
        results_(allocator.allocate(sizeof(PassResults), Placement::host)) {
    for (const Buffer& zeroed : {scratch_, sum_})
      check(cudaMemsetAsync(zeroed.data(), 0, zeroed.bytes, stream()), "cudaMemsetAsync");
  }

  void generate(const PatternSpec& spec, PixelSpan image) override {
    check(cuda::launch_pattern(spec, image, sum(), stream()), "the pattern kernel");
    take_sum(&PassResults::fingerprint);
  }

  void generate_and_poison(const PatternSpec& spec, PixelSpan input, PixelSpan output) override {
    if (spec.pattern != Pattern::scene || !Formats{input.format, output.format}.are_shown_formats())
      return PixelPasses::generate_and_poison(spec, input, output);
    check(cuda::launch_scene_and_poison(spec, input, output.as<float, 1>(), sum(), stream()),
          "the scene kernel");
    take_sum(&PassResults::fingerprint);
  }

  void take_fingerprint(PixelView image) override {
    check(cuda::launch_fingerprint(image, sum(), stream()), "the fingerprint kernel");
    take_sum(&PassResults::fingerprint);
  }

  void fill(PixelSpan image, std::uint32_t bits) override {
    for (int i = 0; i < image.format.planes(); ++i)
      check(cuda::launch_fill(image.plane(i), bits, stream()), "the fill kernel");
  }

  void fill_with_opposites(PixelSpan image, PixelSpan copy) override {
    for (int i = 0; i < image.format.planes(); ++i) {
      check(cuda::launch_opposite_fill(image.plane(i), copy.plane(i), stream()),
            "the opposite fill kernel");
    }
  }

  void visit_guards(const GuardJob& job) override {
    check(cuda::launch_guards(job, sum(), stream()), "the guard kernel");
    if (job.action != GuardAction::paint) take_sum(&PassResults::guard_count);
  }

  void inspect(const InspectionJob& job) override {
    check(cuda::launch_inspection(job, multiprocessors_, scratch_.data<cuda::InspectionScratch>(),
                                  &results_.data<PassResults>()->inspection, stream()),
          "the inspection kernel");
  }

  const PassResults& results() override {
    queue_.wait();
    return *results_.data<PassResults>();
  }

 private:
  cudaStream_t stream() const { return queue_.stream(); }
  std::uint64_t* sum() const { return sum_.data<std::uint64_t>(); }

  void take_sum(std::uint64_t PassResults::* result) {
    check(cuda::launch_take_sum(sum(), &(results_.data<PassResults>()->*result), stream()),
          "the sum kernel");
  }

  CudaQueue& queue_;
  int multiprocessors_;
  Buffer scratch_;
  Buffer sum_;  ///< Zero between passes.
  Buffer results_;
};

}  // namespace

std::unique_ptr<PixelPasses> make_cuda_passes(CudaQueue& queue, Allocator& allocator) {
  return std::make_unique<CudaPasses>(queue, allocator);
}

}  // namespace lumascope
