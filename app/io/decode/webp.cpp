#include <webp/decode.h>
#include <webp/demux.h>

#include "core/error.hpp"
#include "io/bytes.hpp"
#include "io/decode/decoders.hpp"
#include "io/decode/exif.hpp"

namespace lumascope {
namespace {

Orientation orientation_of(const WebPDemuxer* webp) {
  WebPChunkIterator exif{};
  const Owner<WebPChunkIterator, WebPDemuxReleaseChunkIterator> owner(&exif);
  if (!WebPDemuxGetChunk(webp, "EXIF", 1, &exif)) return Orientation::top_left;
  return exif_orientation({reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
}

}  // namespace

LoadedImage decode_webp(InputFile& file, const ReadOptions& options) {
  const std::string bytes = file.read(8 + std::int64_t{little_endian(file.peek(8), 4, 4)});
  const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  const Owner<WebPDemuxer, WebPDemuxDelete> webp(WebPDemux(&data));
  WebPIterator frame{};
  const Owner<WebPIterator, WebPDemuxReleaseIterator> owner(&frame);
  if (!webp || !WebPDemuxGetFrame(webp.get(), 1, &frame)) throw InputError("the WebP is damaged");
  const Size whole = checked_size(WebPDemuxGetI(webp.get(), WEBP_FF_CANVAS_WIDTH),
                                  WebPDemuxGetI(webp.get(), WEBP_FF_CANVAS_HEIGHT));
  report_progress(options, 1, 10);

  Size size;
  const Owner<std::uint8_t, WebPFree> rgb(
      WebPDecodeRGB(frame.fragment.bytes, frame.fragment.size, &size.width, &size.height));
  if (!rgb) throw InputError("the WebP's pixels are damaged or incomplete");
  report_progress(options, 8, 10);

  Canvas canvas(size, options.as_bytes, orientation_of(webp.get()));
  canvas.paint({{}, size}, rgb.get(), {});
  LoadedImage image{canvas.finish()};
  if (frame.num_frames > 1) image.notes.emplace_back(kFirstFrameNote);
  if (size != whole) image.notes.emplace_back(kPartialFrameNote);
  return image;
}

}  // namespace lumascope
