#include "interop/route.hpp"

#include <gtest/gtest.h>

namespace lumascope {
namespace {

const DeviceInfo kNvidia{
    .backend = BackendKind::cuda, .name = "RTX", .uuid = {1}, .imports_timelines = true};
const gfx::Adapter kSameGpu{
    .name = "RTX", .uuid = {1}, .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
const gfx::Adapter kIntegrated{
    .name = "Intel", .uuid = {2}, .type = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU};
const gfx::Adapter kSoftware{.name = "llvmpipe", .uuid = {3}, .type = VK_PHYSICAL_DEVICE_TYPE_CPU};

TEST(Route, MatchesByUuidAndNotByOrder) {
  DeviceInfo unseen = kNvidia;
  unseen.uuid[15] = 9;
  const Route route =
      choose_route({{unseen, kNvidia}}, {kIntegrated, kSameGpu}, TransportKind::automatic);
  EXPECT_EQ(to_string(route), "RTX · cuda · zero-copy");
  EXPECT_EQ(route.device.uuid, route.adapter.uuid);
}

TEST(Route, StagesIfTheGpuCannotReachTheDisplayAndSaysWhatToTry) {
  gfx::Adapter headless = kSameGpu;
  headless.reaches_display = false;
  const Route route =
      choose_route({{kNvidia}}, {kSoftware, headless, kIntegrated}, TransportKind::automatic);
  EXPECT_EQ(to_string(route), "RTX · cuda · staged");
  EXPECT_EQ(route.adapter.name, "Intel");
  EXPECT_NE(route.why_not_better.find("Xwayland"), std::string::npos);
}

TEST(Route, NeverFallsBackFromAForcedTransport) {
  EXPECT_THROW(choose_route({{kNvidia}}, {kSoftware}, TransportKind::zero_copy), DeviceError);
  EXPECT_EQ(choose_route({{kNvidia}}, {kSameGpu}, TransportKind::staged).transport,
            TransportKind::staged);
}

TEST(Route, PassesOnWhyThereIsNoCuda) {
  EXPECT_EQ(choose_route({{{}}, "no driver"}, {kSoftware}, TransportKind::automatic).why_not_better,
            "no driver");
  EXPECT_THROW(choose_route({{{}}}, {}, TransportKind::automatic), DeviceError);
}

TEST(VulkanResults, NameALostDeviceAndWantOfMemory) {
  EXPECT_THROW(gfx::check(VK_ERROR_OUT_OF_DEVICE_MEMORY, "call"), CapacityError);
  try {
    gfx::check(VK_ERROR_DEVICE_LOST, "vkQueueSubmit2");
    FAIL();
  } catch (const DeviceError& error) {
    EXPECT_TRUE(std::string(error.what())
                    .starts_with("the Vulkan device was lost (vkQueueSubmit2, route_test.cpp:"));
  }
}

TEST(VulkanResultsDeathTest, EndTheProgramWhenAWaitTimesOut) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(gfx::check(VK_TIMEOUT, "wait"), testing::ExitedWithCode(3), "taken as lost");
}

}  // namespace
}  // namespace lumascope
