#include "backend/cuda_backend.hpp"
#include "backend/kernel.hpp"
#include "bench/sweep.hpp"
#include "lumascope/gray.hpp"
#include "support/devices.hpp"

namespace lumascope::test {
namespace {

TEST(GrayArguments, AreCheckedBeforeAnyCudaCall) {
  std::array<float, 16> memory{};
  float* p = memory.data();
  EXPECT_EQ(rgb_to_gray(nullptr, 12, p, 4, 1, 1), cudaErrorInvalidValue);
  EXPECT_EQ(rgb_to_gray(p, 12, nullptr, 4, 1, 1), cudaErrorInvalidValue);
  EXPECT_EQ(rgb_to_gray(p, 20, p, 8, 2, 2), cudaErrorInvalidValue);
  EXPECT_EQ(rgb_to_gray(p, 24, p, 4, 2, 2), cudaErrorInvalidValue);
  EXPECT_EQ(rgb_to_gray(p, 26, p, 8, 2, 2), cudaErrorInvalidValue);
  EXPECT_EQ(rgb_to_gray(p, 12, p, 4, -1, 1), cudaErrorInvalidValue);
  EXPECT_EQ(rgb_to_gray(nullptr, 0, nullptr, 0, 0, 5), cudaSuccess);
}

class Library : public OnEachBackend {
 protected:
  cudaStream_t stream() const { return dynamic_cast<CudaBackend&>(*backend).stream(); }
  Workspace make(const Layout& layout) const {
    return {backend->allocate(layout.bytes(), Placement::device), layout};
  }
  Audit audit(const Workspace& images, const std::function<void()>& run) const {
    return audit_run(*backend, images, 0, {images.layout.size, {Pattern::noise}}, {}, run);
  }
  cudaError_t launch(RgbView rgb, GraySpan gray, GrayWeights weights = {},
                     CacheUse cache = CacheUse::keep_result) const {
    return rgb_to_gray(rgb.data, rgb.pitch, gray.data, gray.pitch, rgb.size.width, rgb.size.height,
                       weights, stream(), cache);
  }
};

TEST_P(Library, CanBeCapturedInAGraph) {
  const Workspace images = make({{1001, 999}});
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  const auto capture = [&] {
    ASSERT_EQ(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal), cudaSuccess);
    ASSERT_EQ(launch(images.rgb(), images.gray(), {1, 1, 1}), cudaSuccess);
    ASSERT_EQ(launch(images.rgb(), images.gray(), {}, CacheUse::neutral), cudaSuccess);
    ASSERT_EQ(cudaStreamEndCapture(stream(), &graph), cudaSuccess);
  };
  EXPECT_EQ(audit(images, capture).verdict.unwritten, 1001 * 999);

  ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
  const auto replay = [&] { ASSERT_EQ(cudaGraphLaunch(runnable, stream()), cudaSuccess); };
  EXPECT_TRUE(audit(images, replay).passed());
  EXPECT_EQ(cudaGraphExecDestroy(runnable), cudaSuccess);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
}

// Each launch starts early and prefetches, yet must read what the one before it wrote, and must
// not overwrite what that one still reads.
TEST_P(Library, KeepsStreamOrderBackToBack) {
  const Size small{384, 128};
  const Workspace first = make({{3 * small.width, small.height}});
  const Workspace second = make({small, 16});
  const auto middle = RgbSpan::dense(first.gray().data, small);
  backend->generate({Pattern::noise}, first.rgb());
  for (int round = 0; round < 50; ++round) {
    ASSERT_TRUE(backend->run_held([&] {
      for (int slot = 0; slot < 16; ++slot) {
        EXPECT_EQ(launch(first.rgb(), first.gray(), {1.0F * (round * 16 + slot), 0, 0}),
                  cudaSuccess);
        EXPECT_EQ(launch(middle, second.gray(slot), {0, 0, 1}), cudaSuccess);
      }
    }) || round == 0);
    const RgbImage input = download(*backend, first.rgb());
    for (int slot = 0; slot < 16; ++slot) {
      const GrayImage got = download(*backend, second.gray(slot));
      for (int i = 0; i < small.pixels(); ++i) {
        ASSERT_EQ(got.view().data[i],
                  static_cast<float>(round * 16 + slot) * input.view().data[9 * i + 6]);
      }
    }
  }
}

LUMASCOPE_ON_GPU(Library);

using Huge = Library;

TEST_P(Huge, ImagesPastTwoToThe31FloatsAreRight) {
  for (const bool pitched : {false, true}) {
    const Layout layout{kHugeSize, 1, pitched};
    if (backend->free_bytes() < layout.bytes()) GTEST_SKIP() << "skipped: it needs 12 GB";
    const Workspace images = make(layout);
    for (const std::string& name : builtin_names(*backend)) {
      const Builtin& kernel = find_builtin(*backend, name);
      if (builtin_refusal(kernel, layout.rgb_bytes())) continue;
      const auto run = [&] { kernel.launch(images.rgb(), images.gray(), {}); };
      EXPECT_TRUE(audit(images, run).passed()) << name;
      const Rect last{{kHugeSize.width - 1, kHugeSize.height - 1}, {1, 1}};
      EXPECT_NEAR(*download(*backend, images.gray().crop(last)).view().data,
                  expected_gray(download(*backend, images.rgb().crop(last)).view().data), 3e-7)
          << name;
    }
  }
}

LUMASCOPE_ON_GPU(Huge);

}  // namespace
}  // namespace lumascope::test
