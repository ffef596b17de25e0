#include "backend/workspace.hpp"

namespace lumascope {

Workspace::Workspace(Buffer buffer, const Layout& layout)
    : buffer_(std::move(buffer)), layout_(layout) {
  std::byte* const first = buffer_.data() + layout.slot_offset(0) + GuardedImage::kUsualGuardBytes;
  output_ = {layout.output(first)};
  input_ = {layout.input(first + Layout::guarded(layout.output_bytes()))};
  if (layout.fills_bytes() > 0) fills_ = layout.output(buffer_.data());
  glimpse_ = PixelSpan::dense(buffer_.data() + layout.fills_bytes(), {1, layout.size.height},
                              layout.formats.output);
}

Workspace::Workspace(GuardedImage input, GuardedImage output)
    : layout_{.size = input.pixels.size,
              .formats = {input.pixels.format, output.pixels.format},
              .pitched = !input.pixels.is_dense()},
      input_(input),
      output_(output) {}

}  // namespace lumascope
