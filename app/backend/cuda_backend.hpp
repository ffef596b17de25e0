#pragma once

#include "backend/backend.hpp"
#include "backend/cuda_check.hpp"

namespace lumascope {

class CudaBackend : public Backend {
 public:
  explicit CudaBackend(const DeviceInfo& device) : CudaBackend(device, false) {}

  cudaStream_t stream() const { return own_stream_ ? own_stream_.get() : cudaStreamLegacy; }

  void use_on_this_thread() final;
  std::size_t free_bytes() override;
  Buffer allocate(std::size_t bytes, Placement placement) final;
  Buffer import(const ShareHandle& handle, std::size_t bytes) override;
  std::shared_ptr<void> pin(std::span<std::byte> memory) override;

  void fill(GraySpan floats, std::uint32_t bits) override;
  void generate(const PatternSpec& spec, RgbSpan rgb) override;
  void inspect(const InspectionJob& job) override;
  void wait() override;
  Inspection inspection() override;
  std::uint64_t fingerprint(std::span<const std::byte> memory) override;

  void mark(Moment moment) override;
  double microseconds(Moment from, Moment to) override;
  void reset_cache_hints() override;
  void flush_cache() override;
  bool run_held(const std::function<void()>& enqueue) override;
  bool is_throttled() override;

 protected:
  using Event = CudaOwned<cudaEvent_t, cudaEventDestroy>;

  CudaBackend(const DeviceInfo& device, bool on_default_stream);
  static Event make_event(unsigned flags);
  cudaEvent_t event(Moment moment) const { return moments_[static_cast<int>(moment)].get(); }

  void copy_rows(const void* from, std::size_t from_pitch, void* to, std::size_t to_pitch,
                 std::size_t row_bytes, int rows) override;

 private:
  CudaOwned<cudaStream_t, cudaStreamDestroy> own_stream_;
  std::array<Event, 4> moments_;
  int multiprocessors_ = 0;
  Buffer scratch_;
  Buffer inspection_;
  Buffer fingerprint_;
  Buffer gate_;
  Buffer flush_;
};

}  // namespace lumascope
