#pragma once

#include "backend/backend.hpp"
#include "core/stopwatch.hpp"

namespace lumascope {

/// Does each piece of work at once, on all cores.
class CpuBackend final : public Backend {
 public:
  CpuBackend();

  std::size_t free_bytes() override;
  Buffer allocate(std::size_t bytes, Placement placement) override;
  Buffer import(const ShareHandle& handle, std::size_t bytes) override;

  void fill(GraySpan floats, std::uint32_t bits) override;
  void generate(const PatternSpec& spec, RgbSpan rgb) override;
  void inspect(const InspectionJob& job) override;
  void wait() override {}
  Inspection inspection() override { return inspection_; }
  std::uint64_t fingerprint(std::span<const std::byte> memory) override;

  void mark(Moment moment) override;
  double microseconds(Moment from, Moment to) override;
  void flush_cache() override;

 protected:
  void copy_rows(const void* from, std::size_t from_pitch, void* to, std::size_t to_pitch,
                 std::size_t row_bytes, int rows) override;

 private:
  Inspection inspection_;
  Stopwatch clock_;
  std::array<double, 4> moments_{};
  Buffer flush_;
};

}  // namespace lumascope
