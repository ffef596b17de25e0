#include "verify/guards.hpp"

namespace lumascope {
namespace {

/// Floats are NaNs, so that a result made from them shows. They are signalling ones, which any
/// arithmetic changes, so that `out[i] += x` beyond the end shows too. Input and output differ,
/// since a kernel that overruns both may carry a value from one to the other.
std::uint32_t paint_bits(SampleType type, bool around_output, Paint paint) {
  const std::uint32_t side = around_output ? 2 : 1;
  if (type == SampleType::f32) return 0x7F80BAD0 + side;
  if (!is_integer(type)) return (type == SampleType::f16 ? 0x7C10 : 0x7F80) + side;
  const std::uint32_t byte = (paint == Paint::first ? 0x17 : 0x4B) + 0x35 * side;
  return type == SampleType::u8 ? byte : byte * 0x0101;
}

/// Before the first row, after the last, and the padding of each.
std::array<PixelSpan, 3> bands_around(const GuardedImage& image) {
  const PixelSpan rows = image.pixels;
  const PixelFormat gray{ChannelOrder::gray, rows.format.type};
  const auto samples = [&](std::size_t bytes) {
    return static_cast<int>(bytes) / gray.sample_bytes();
  };
  const Size line{samples(image.guard_bytes), 1};
  const Size padding{samples(rows.pitch - rows.row_bytes()), rows.is_dense() ? 0 : rows.rows()};
  return {PixelSpan::dense(rows.data - image.guard_bytes, line, gray),
          PixelSpan::dense(rows.data + rows.bytes(), line, gray),
          PixelSpan{rows.data + rows.row_bytes(), rows.pitch, padding, gray}};
}

}  // namespace

GuardJob guard_job(const Workspace& workspace, int slot, GuardAction action, Paint paint) {
  GuardJob job{.action = action};
  auto* band = job.bands.data();
  for (const bool is_output : {false, true}) {
    for (const PixelSpan& samples :
         bands_around(is_output ? workspace.guarded_output(slot) : workspace.guarded_input(slot))) {
      const SampleType type = samples.format.type;
      // Repainting leaves a NaN as it is, which would count every sample as hit.
      const bool has_work = action != GuardAction::repaint || is_integer(type);
      *band++ = {has_work ? samples : PixelSpan{}, paint_bits(type, is_output, paint),
                 paint_bits(type, is_output, Paint::first)};
    }
  }
  return job;
}

}  // namespace lumascope
