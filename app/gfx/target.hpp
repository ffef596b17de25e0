#pragma once

#include <optional>

#include "gfx/image.hpp"

namespace lumascope::gfx {

inline constexpr std::uint32_t kFramesInFlight = 2;

/// Where finished frames go. This is all that differs between a window, a browser and a
/// screenshot.
class Target {
 public:
  virtual ~Target() = default;

  /// The size of the next frame, or nothing if it must be skipped.
  virtual std::optional<Size> acquire(std::uint32_t slot) = 0;
  virtual void record(Submission& /*submission*/, const Image& /*frame*/) {}
  virtual void present() {}
};

/// Leaves each frame where it was drawn, for Renderer::read_frame(). It needs no surface.
class OffscreenTarget final : public Target {
 public:
  explicit OffscreenTarget(Size size) : size_(size) {}
  std::optional<Size> acquire(std::uint32_t /*slot*/) override { return size_; }

 private:
  Size size_;
};

}  // namespace lumascope::gfx
