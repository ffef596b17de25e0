#include <gif_lib.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/canvas.hpp"
#include "io/decode/decoders.hpp"

namespace lumascope {
namespace {

void close_gif(GifFileType* gif) {
  DGifCloseFile(gif, nullptr);
}

[[noreturn]] void throw_gif_error(int error) {
  if (error == D_GIF_ERR_READ_FAILED) throw_truncated();
  if (error == D_GIF_ERR_EOF_TOO_SOON || error == D_GIF_ERR_IMAGE_DEFECT)
    throw InputError("the GIF is damaged, or holds fewer pixels than its header promises");
  const char* cause = GifErrorString(error);
  throw InputError("the GIF is damaged: {}", cause ? cause : "no cause is given");
}

class GifReader {
 public:
  explicit GifReader(InputFile& file) : file_(file) {
    const auto read = [](GifFileType* gif, GifByteType* bytes, int count) {
      return static_cast<int>(std::fread(bytes, 1, count, static_cast<std::FILE*>(gif->UserData)));
    };
    int error = 0;
    gif_.reset(DGifOpen(file.stream(), read, &error));
    if (!gif_) throw_gif_error(error);
  }

  Size screen() const { return checked_size(gif_->SWidth, gif_->SHeight); }

  /// Moves past extensions and a frame's header. Returns false at the end of the GIF.
  bool find_frame() {
    for (GifRecordType type{};; throw_if_interrupted()) {
      while (file_.peek(1).starts_with('\0')) file_.skip(1);  // Some encoders end a block twice.
      check(DGifGetRecordType(gif_.get(), &type));
      if (type == TERMINATE_RECORD_TYPE) return false;
      if (type == IMAGE_DESC_RECORD_TYPE) break;
      skip_blocks(DGifGetExtension, DGifGetExtensionNext);
    }
    check(DGifGetImageHeader(gif_.get()));
    return true;
  }

  void skip_frame() { skip_blocks(DGifGetCode, DGifGetCodeNext); }

  PackedImage read_frame(const ReadOptions& options) {
    const Size size = checked_size(gif_->Image.Width, gif_->Image.Height);
    constexpr int kMostPixelsPerByte = 4096;  // The longest string of LZW.
    file_.require(size.pixels() / kMostPixelsPerByte);
    const ColorMapObject* colours = gif_->Image.ColorMap ? gif_->Image.ColorMap : gif_->SColorMap;
    if (!colours) throw InputError("the GIF has no palette");
    GifColorType palette[256] = {};
    std::copy_n(colours->Colors, colours->ColorCount, palette);

    struct Pass {
      int first_row, step;
    };
    const auto passes = gif_->Image.Interlace ? std::vector<Pass>{{0, 8}, {4, 8}, {2, 4}, {1, 2}}
                                              : std::vector<Pass>{{0, 1}};
    Canvas canvas(size, options.as_bytes);
    std::vector<GifPixelType> indices(size.width);
    std::vector<GifColorType> row(size.width);
    int rows_done = 0;
    for (const auto [first_row, step] : passes) {
      for (int y = first_row; y < size.height; y += step) {
        report_progress(options, rows_done++, size.height);
        check(DGifGetLine(gif_.get(), indices.data(), size.width));
        std::ranges::transform(indices, row.begin(), [&](int index) { return palette[index]; });
        canvas.paint({{0, y}, {size.width, 1}}, row.data(), {});
      }
    }
    return canvas.finish();
  }

 private:
  void check(int result) const {
    if (result != GIF_OK) throw_gif_error(gif_->Error);
  }

  void skip_blocks(auto get_first, auto get_next) {
    int code = 0;
    GifByteType* block = nullptr;
    check(get_first(gif_.get(), &code, &block));
    while (block) check(get_next(gif_.get(), &block));
  }

  InputFile& file_;
  Owner<GifFileType, close_gif> gif_;
};

}  // namespace

LoadedImage decode_gif(InputFile& file, const ReadOptions& options) {
  GifReader gif(file);
  const Size screen = gif.screen();
  if (!gif.find_frame()) throw InputError("the GIF has no frames");
  LoadedImage image{gif.read_frame(options)};
  int frames = 1;
  for (; gif.find_frame(); ++frames) gif.skip_frame();
  if (frames > 1) image.notes.emplace_back(kFirstFrameNote);
  if (image.pixels.size() != screen) image.notes.emplace_back(kPartialFrameNote);
  return image;
}

}  // namespace lumascope
