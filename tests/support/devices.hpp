#pragma once

#include <gtest/gtest.h>

#include "backend/open.hpp"
#include "backend/workspace.hpp"
#include "support/image.hpp"

namespace lumascope::test {

/// Null without a device.
std::unique_ptr<Backend> open_if_present(BackendKind kind);

/// Runs each test as NAME/cpu and NAME/gpu. CTest labels the second kind `gpu`.
class OnEachBackend : public testing::TestWithParam<BackendKind> {
 protected:
  void SetUp() override;
  bool on_gpu() const { return GetParam() == BackendKind::cuda; }

  std::unique_ptr<Backend> backend;
};

#define LUMASCOPE_ON(suite, ...)                                                          \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(__VA_ARGS__), [](const auto& param) { \
    return std::string(param.param == BackendKind::cuda ? "gpu" : "cpu");                 \
  })
#define LUMASCOPE_ON_GPU(suite) LUMASCOPE_ON(suite, BackendKind::cuda)
#define LUMASCOPE_ON_EACH_BACKEND(suite) LUMASCOPE_ON(suite, BackendKind::cpu, BackendKind::cuda)

template <class T, int Channels>
Image<Channels> download(Backend& backend, View<T, Channels> view) {
  Image<Channels> copy(view.size);
  backend.queue->copy(pixels_of(view), pixels_of(copy.span()));
  backend.queue->wait();
  return copy;
}

// For tests of the default formats, which know that their images are floats.
inline RgbSpan rgb_of(const Workspace& workspace, int slot = 0) {
  return workspace.input(slot).as<float, 3>();
}
inline GraySpan gray_of(const Workspace& workspace, int slot = 0) {
  return workspace.output(slot).as<float, 1>();
}

/// The default weights, written out again so that the tests do not lean on the product's.
inline double expected_gray(const float* rgb) {
  return 0.2989 * rgb[0] + 0.5870 * rgb[1] + 0.1140 * rgb[2];
}

}  // namespace lumascope::test
