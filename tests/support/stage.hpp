#pragma once

#include "support/devices.hpp"
#include "ui/viewer.hpp"

namespace lumascope::test {

/// The real viewer, offscreen: zero-copy on a GPU, staged on the CPU, unless told otherwise.
struct Stage {
  Stage(BackendKind kind, Size window, ui::SessionOptions options = {}, bool with_ui = false,
        TransportKind transport = TransportKind::automatic);

  void show(const std::shared_ptr<const PackedImage>& image);
  void run(int frames);
  /// The result on show, which must be in floats.
  GrayImage result();

  gfx::Instance instance;
  Devices devices;
  gfx::OffscreenTarget target;
  ui::Viewer viewer;
  ui::Session& session = viewer.session();
};

inline bool passes(const ui::Session& session) {
  const std::optional<Audit> audit = session.frame().audit();
  return audit && audit->passed();
}

/// Options that run tests/kernels/flawed.* with one of its flaws.
ui::SessionOptions flawed(BackendKind kind, const std::string& flaw);

}  // namespace lumascope::test
