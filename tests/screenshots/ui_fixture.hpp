#pragma once

#include <imgui.h>

#include "screenshots/test_card.hpp"
#include "support/stage.hpp"

namespace lumascope::test {

/// The whole window, on lavapipe. Whatever differs between machines is replaced before each shot.
class Ui : public testing::Test {
 protected:
  ui::Session& open(ui::SessionOptions options = {}, Size window = {1280, 720}) {
    stage = std::make_unique<Stage>(BackendKind::cpu, window, std::move(options), true);
    stage->show(test_card({48, 32}));
    stage->run(2);
    return stage->session;
  }

  gfx::Screenshot shot(int extra_frames = 0) {
    ui::Session& session = stage->session;
    stage->viewer.redraw();
    session.route = {{.backend = BackendKind::cuda, .name = "Test GPU", .peak_gbps = 3000},
                     {},
                     TransportKind::zero_copy};
    session.playback.frames_per_second = 60;
    replace_times(session);
    for (int i = 0; i < extra_frames; ++i) stage->viewer.redraw();
    return stage->viewer.screenshot();
  }

  /// Gives the history 200 runs like the last, with fixed times.
  static void replace_times(ui::Session& session) {
    FrameResult run = session.frame();
    run.run_number -= 200;
    session.history = {};
    for (int frame = 0; frame < 200; ++frame) {
      ++run.run_number;
      run.times.kernel.microseconds = 0.009 + 0.0002 * (frame / 20 % 3);
      session.history.add(run);
    }
  }

  void press(ImGuiKey key, ImGuiKey modifier = ImGuiKey_None) {
    for (const bool down : {true, false}) {
      if (modifier != ImGuiKey_None) ImGui::GetIO().AddKeyEvent(modifier, down);
      ImGui::GetIO().AddKeyEvent(key, down);
      stage->viewer.redraw();
    }
  }

  std::unique_ptr<Stage> stage;
};

}  // namespace lumascope::test
