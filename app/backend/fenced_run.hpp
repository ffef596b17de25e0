#pragma once

#include <functional>

#include "backend/allocator.hpp"
#include "backend/queue.hpp"

namespace lumascope {

/// Launches a kernel on two dense copies of its input, one that ends at unmapped pages and one that
/// starts at them, so that a read outside the image faults. Both keep the usual alignment, which
/// leaves up to 255 readable bytes after the last pixel.
inline void run_fenced(Allocator& allocator, Queue& queue, PixelView input,
                       const std::function<void(PixelView)>& launch) {
  const std::size_t bytes =
      round_up(PixelView::dense({}, input.size, input.format).bytes(), Buffer::kAlignment);
  const Buffer pages = allocator.allocate(bytes, Placement::fenced);
  for (const std::size_t offset : {pages.bytes - bytes, std::size_t{0}}) {
    const auto copy = PixelSpan::dense(pages.data() + offset, input.size, input.format);
    queue.copy(input, copy);
    // A user's kernel may launch on a stream that does not wait for the copy.
    queue.wait();
    launch(copy);
    queue.wait();
  }
}

}  // namespace lumascope
