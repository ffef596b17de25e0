// The compute rasteriser under Dear ImGui.

#include <numbers>

#include "screenshots/golden.hpp"
#include "support/stage.hpp"
#include "support/vulkan_memory.hpp"

namespace lumascope::test {
namespace {

class Overlay : public OnEachBackend {
 protected:
  static constexpr Size kFrame{203, 117};

  static gfx::Screenshot draw(gfx::Renderer& renderer, void (*paint)(ImDrawList&)) {
    renderer.begin();
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.Flags &= ~ImDrawListFlags_AntiAliasedFill;
    list.AddRectFilled({-50, -50}, {500, 500}, IM_COL32_BLACK);
    paint(list);
    renderer.end_ui();
    renderer.submit(nullptr, {});
    return renderer.read_frame();
  }

  Route route() { return choose_route(find_devices({GetParam()}), find_adapters(instance), {}); }

  gfx::Instance instance;
  gfx::OffscreenTarget target{kFrame};
};

TEST_P(Overlay, BlendsEachPixelOfAFanOnceAndKeepsToTheClip) {
  const Devices devices(route(), false);
  gfx::Renderer renderer(devices.gpu, target);
  const gfx::Screenshot frame = draw(renderer, [](ImDrawList& list) {
    // Spokes from a pixel's centre, some through other centres, in triangles of either winding.
    const ImVec2 hub{90.5F, 60.5F};
    const auto rim = [&](int spoke) {
      const float angle = spoke % 64 * std::numbers::pi_v<float> / 32;
      return ImVec2(hub.x + 300 * std::cos(angle), hub.y + 300 * std::sin(angle));
    };
    list.PushClipRect({7, 9}, {203, 100});
    for (int i = 0; i < 64; ++i) {
      list.AddTriangleFilled(hub, rim(i + i % 2), rim(i + 1 - i % 2), IM_COL32(255, 255, 255, 100));
    }
    list.PopClipRect();
  });
  for (int y = 0; y < kFrame.height; ++y) {
    for (int x = 0; x < kFrame.width; ++x) {
      const bool inside = x >= 7 && y >= 9 && y < 100;
      ASSERT_EQ(*frame.view().at({x, y}), inside ? 100 : 0) << x << ", " << y;
    }
  }
}

TEST_P(Overlay, DrawsTextWhileTheFontAtlasGrows) {
  const Devices devices(route(), false);
  gfx::Renderer renderer(devices.gpu, target);
  const auto paint = [](ImDrawList& list) {
    for (int size = 20; size < 200; size += 20) {
      list.AddText(nullptr, size, {0, size / 3.0F}, IM_COL32(255, size, 0, 90), "Growing atlas");
    }
  };
  const gfx::Screenshot growing = draw(renderer, paint);
  EXPECT_GT(ImGui::GetPlatformIO().Textures.Size, 1);
  EXPECT_EQ(count_differing(draw(renderer, paint), growing), 0);
  EXPECT_GT(count_differing(draw(renderer, [](ImDrawList&) {}), growing), 1000);
}

TEST_P(Overlay, DrawsMoreTrianglesThanItHadRoomFor) {
  const Devices devices(route(), false);
  gfx::Renderer renderer(devices.gpu, target);
  for (std::uint32_t slot = 0; slot < gfx::kFramesInFlight; ++slot)
    draw(renderer, [](ImDrawList&) {});
  const std::int64_t at_first = vulkan_bytes_held();
  const gfx::Screenshot frame = draw(renderer, [](ImDrawList& list) {
    for (int y = 0; y < kFrame.height; ++y) {
      for (int x = 0; x < kFrame.width; ++x)
        list.AddRectFilled(ImVec2(x, y), ImVec2(x + 1, y + 1), IM_COL32(x ^ y, 0, 0, 255));
    }
  });
  EXPECT_GT(vulkan_bytes_held(), at_first);
  for (int y = 0; y < kFrame.height; ++y) {
    for (int x = 0; x < kFrame.width; ++x)
      ASSERT_EQ(*frame.view().at({x, y}), x ^ y) << x << ", " << y;
  }
}

LUMASCOPE_ON_EACH_BACKEND(Overlay);

}  // namespace
}  // namespace lumascope::test
