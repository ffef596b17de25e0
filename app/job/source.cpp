#include "job/source.hpp"
#include "backend/cpu_parts.hpp"
#include "image/mosaics.hpp"
#include "job/frame_source.hpp"

namespace lumascope {

Source Source::of(std::shared_ptr<const PackedImage> loaded, std::string file) {
  const PixelView pixels = loaded->view();
  const auto both = std::make_shared<std::pair<PixelView, std::shared_ptr<const PackedImage>>>(
      pixels, std::move(loaded));
  return {pixels.size, {}, {both, &both->first}, std::move(file)};
}

void Source::write_to(Backend& backend, PixelSpan input, Encoding encoding) const {
  if (frame) {
    write_frame(backend, *frame, input, encoding);
    return backend.passes->take_fingerprint(input);
  }
  if (!encoding.is_plain() && !is_encoded) {
    PackedImage drawn(image ? Size{} : size, kRgbFloat);
    if (!image) make_cpu_passes()->generate(pattern, drawn.span());
    PackedImage samples = encode(image ? *image : drawn.view(), encoding, input.format.type);
    if (!image && pattern.pattern == Pattern::bars && encoding.is_yuv())
      overshoot_range(samples.span(), size, encoding);
    borrowing(samples.view()).write_to(backend, input);
    return backend.queue->wait();
  }
  if (!image) return backend.passes->generate(pattern, input);
  if (image->format == input.format) {
    if (image->data != input.data) backend.queue->copy(*image, input);
  } else {
    const PackedImage packed = repack(*image, input.format);
    backend.queue->copy(packed.view(), input);
    backend.queue->wait();
  }
  backend.passes->take_fingerprint(input);
}

}  // namespace lumascope
