#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/inspection.hpp"
#include "core/pattern.hpp"

namespace lumascope {

enum class BackendKind { automatic, cuda, cpu };
inline constexpr Named<BackendKind> kBackendKinds[] = {
    {"auto", BackendKind::automatic}, {"cuda", BackendKind::cuda}, {"cpu", BackendKind::cpu}};

using Uuid = std::array<std::uint8_t, 16>;

struct DeviceInfo {
  BackendKind backend = BackendKind::cpu;
  int ordinal = 0;
  std::string name;
  std::string driver;
  Uuid uuid{};
  int architecture = 0;  ///< 90 for sm_90.
  std::size_t memory_bytes = 0;
  std::size_t cache_bytes = 0;  ///< The last level.
  double peak_gbps = 0;         ///< From the memory's clock and width; 0 if unknown.
  double timer_step_us = 0;
  /// The most by which two processes disagree, sample after sample, about one and the same launch.
  double process_offset_us = 0;
  bool imports_timelines = false;

  /// Whether the cache can serve a noticeable part of a job that cycles through this many bytes.
  bool is_cache_warm(std::size_t footprint) const { return footprint < 4 * cache_bytes; }
};

enum class Placement {
  device,
  shared,  ///< Device memory that a child process can import.
  host,    ///< Host memory that the device can write without stalling its queue.
};

/// Names shared memory to another process.
using ShareHandle = std::array<std::byte, 64>;

/// Memory aligned to 256 bytes, freed with the last copy of this.
struct Buffer {
  std::shared_ptr<std::byte> memory;
  std::size_t bytes = 0;
  ShareHandle handle{};

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(memory.get());
  }
};

/// A kernel that is part of the program.
struct Builtin {
  /// The roles other than `convert` measure what memory alone can do.
  enum class Role { convert, read, write, copy };

  std::string name;
  std::string summary;
  std::function<void(RgbView, GraySpan, const Weights&)> launch;
  Role role = Role::convert;
  std::size_t max_input_bytes = SIZE_MAX;
};

/// Points in a frame or a timed sample.
enum class Moment { begin, kernel_begin, kernel_end, end };

/// One device, and one queue of work on it. Work runs in the order given, but perhaps later:
/// wait() before looking at results. One thread uses a back end at a time.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  const DeviceInfo& device() const { return device_; }
  /// The first is `tuned`.
  std::span<const Builtin> builtins() const { return builtins_; }

  /// Call this first on any thread but the one that opened the back end.
  virtual void use_on_this_thread() {}

  virtual std::size_t free_bytes() = 0;
  /// Throws CapacityError if there is no room.
  virtual Buffer allocate(std::size_t bytes, Placement placement) = 0;
  virtual Buffer import(const ShareHandle& handle, std::size_t bytes) = 0;
  /// Speeds up copies to and from someone else's host memory for as long as the result is kept.
  virtual std::shared_ptr<void> pin(std::span<std::byte> /*memory*/) { return {}; }

  /// Either side may be in host or device memory. A copy to ordinary host memory blocks with no
  /// timeout, so wait() first.
  template <class From, class T, int Channels>
  void copy(View<From, Channels> from, View<T, Channels> to) {
    copy_rows(from.data, from.pitch, to.data, to.pitch, to.row_bytes(), to.size.height);
  }
  virtual void fill(GraySpan floats, std::uint32_t bits) = 0;
  virtual void generate(const PatternSpec& spec, RgbSpan rgb) = 0;
  virtual void inspect(const InspectionJob& job) = 0;
  virtual void wait() = 0;
  /// The result of the last inspect(). Waits.
  virtual Inspection inspection() = 0;
  /// Waits.
  virtual std::uint64_t fingerprint(std::span<const std::byte> memory) = 0;

  virtual void mark(Moment moment) = 0;
  virtual double microseconds(Moment from, Moment to) = 0;
  /// Withdraws the priority that earlier kernels gave to cache lines.
  virtual void reset_cache_hints() {}
  virtual void flush_cache() = 0;
  /// Runs `enqueue` with the queue held, so that its work starts without launch gaps, and waits.
  /// False if `enqueue` itself waited for the device, which a hold only delays.
  virtual bool run_held(const std::function<void()>& enqueue) {
    enqueue();
    return true;
  }
  /// Whether power or heat is holding the clocks down.
  virtual bool is_throttled() { return false; }

 protected:
  virtual void copy_rows(const void* from, std::size_t from_pitch, void* to, std::size_t to_pitch,
                         std::size_t row_bytes, int rows) = 0;

  DeviceInfo device_;
  std::vector<Builtin> builtins_;
};

}  // namespace lumascope
