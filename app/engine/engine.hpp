#pragma once

#include <optional>

#include "core/image.hpp"
#include "engine/source.hpp"
#include "interop/transport.hpp"

namespace lumascope {

/// How a frame's result is looked at.
struct Scrutiny {
  Criteria criteria;
  Range histogram_range;
  std::optional<ErrorScale> marks;  ///< Set while the error map is on show.

  bool operator==(const Scrutiny&) const = default;
};

struct FrameJob {
  Source source;
  /// Enqueues whatever fills the result. Empty to keep the last one, as when paused.
  std::function<void(RgbView, GraySpan)> convert;
  Scrutiny scrutiny;
  Rect probe;  ///< The few pixels whose values the UI prints. At most kMaxProbePixels.
};

inline constexpr std::int64_t kMaxProbePixels = 16384;

/// Values of the source and result, in host memory.
struct Probe {
  Rect area;
  RgbView rgb;
  GrayView gray;
};

struct FrameReport {
  /// Nothing if the result does not belong to the source.
  std::optional<Inspection> inspection;
  Scrutiny scrutiny;
  Probe probe;  ///< Valid until the next finish().
  bool converted = false;
  // On the device, for a frame that converted.
  double source_us = 0;
  double kernel_us = 0;
  double verify_us = 0;
};

/// The back end's half of a frame: source, poison, kernel, verdict. It does only what has changed.
class Engine {
 public:
  Engine(Backend& backend, const gfx::Gpu& gpu, TransportKind transport);

  /// Makes room for sources of this size. On CapacityError the last pictures stay.
  void resize(Size size);
  /// Null before the first resize().
  Transport* transport() const { return transport_.get(); }

  /// Enqueues the work and returns.
  void begin(const FrameJob& job);
  /// Waits for it. Call this before submitting the Vulkan half.
  const FrameReport& finish();
  const FrameReport& report() const { return report_; }

  /// A copy of the last result.
  GrayImage read_result();

 private:
  Probe copy_probe(const Planes& planes, Rect area);

  Backend& backend_;
  const gfx::Gpu& gpu_;
  TransportKind kind_;
  /// Two, because the UI reads one while the device fills the other.
  std::array<Buffer, 2> probes_;
  std::optional<Source> shown_;
  bool has_result_ = false;
  bool inspecting_ = false;
  FrameReport next_;
  FrameReport report_;
  std::unique_ptr<Transport> transport_;
};

}  // namespace lumascope
