#include "backend/workspace.hpp"

namespace lumascope {

Workspace::Workspace(Buffer buffer, const Layout& layout)
    : buffer_(std::move(buffer)), layout_(layout) {
  const auto [input, output] = layout.formats;
  std::byte* const first = buffer_.data() + GuardedImage::kUsualGuardBytes;
  input_ = {layout.image(input, first)};
  output_ = {layout.image(output, first + Layout::guarded(layout.input_bytes()))};
  if (layout.fills_bytes() > 0)
    fills_ = layout.image(output, buffer_.data() + layout.slots * layout.slot_bytes());
}

Workspace::Workspace(GuardedImage input, GuardedImage output)
    : layout_{.size = input.pixels.size,
              .formats = {input.pixels.format, output.pixels.format},
              .pitched = !input.pixels.is_dense()},
      input_(input),
      output_(output) {}

}  // namespace lumascope
