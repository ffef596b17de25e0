#include <array>

#include "io/encode/encoders.hpp"
#include "io/jpeg_errors.hpp"

namespace lumascope {
namespace {

constexpr int kQuality = 95;

/// Sends libjpeg's output through OutputFile, which says why a write failed.
class Destination : public jpeg_destination_mgr {
 public:
  explicit Destination(OutputFile& file) : jpeg_destination_mgr{}, file_(file) {
    init_destination = [](j_compress_ptr jpeg) { flush(jpeg, kBufferBytes); };
    term_destination = [](j_compress_ptr jpeg) { flush(jpeg, jpeg->dest->free_in_buffer); };
    empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
      flush(jpeg, 0);
      return TRUE;
    };
  }

 private:
  static constexpr std::size_t kBufferBytes = 1 << 16;

  static void flush(j_compress_ptr jpeg, std::size_t unused) {
    auto& self = *static_cast<Destination*>(jpeg->dest);
    self.file_.write(self.buffer_.data(), kBufferBytes - unused);
    self.next_output_byte = self.buffer_.data();
    self.free_in_buffer = kBufferBytes;
  }

  OutputFile& file_;
  std::array<JOCTET, kBufferBytes> buffer_{};
};

}  // namespace

void encode_jpeg(OutputFile& file, ByteView<1> gray) {
  JpegErrors errors;
  Destination destination(file);
  jpeg_compress_struct jpeg{.err = &errors};
  const Owner<jpeg_compress_struct, jpeg_destroy_compress> owner(&jpeg);
  jpeg_create_compress(&jpeg);
  jpeg.dest = &destination;
  jpeg.image_width = gray.size.width;
  jpeg.image_height = gray.size.height;
  jpeg.input_components = 1;
  jpeg.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, kQuality, TRUE);
  jpeg_start_compress(&jpeg, TRUE);
  for (int y = 0; y < gray.size.height; ++y) {
    auto* row = const_cast<JSAMPLE*>(gray.row(y));
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
}

}  // namespace lumascope
