#include <algorithm>

#include "core/error.hpp"
#include "io/bytes.hpp"
#include "io/decode/decoders.hpp"
#include "io/decode/stb.hpp"

namespace lumascope {
namespace {

constexpr int kFrame = ',';
constexpr int kExtension = '!';
constexpr int kTrailer = ';';
constexpr int kDescriptorBytes = 9;

std::string read_palette(InputFile& file, char flags) {
  return (flags & 0x80) != 0 ? file.read(6 << (flags & 7)) : "";
}

void skip_blocks(InputFile& file) {
  char block[255];
  while (const int length = file.byte()) file.read(block, length);
}

/// Moves past extensions. Returns false at the end of the GIF.
bool find_frame(InputFile& file) {
  int tag = file.byte();
  for (; tag == kExtension || tag == 0; tag = file.byte()) {
    if (tag == 0) continue;  // Some encoders end a block twice.
    file.byte();
    skip_blocks(file);
  }
  if (tag != kFrame && tag != kTrailer) throw InputError("the GIF is damaged");
  return tag == kFrame;
}

/// How many pixels a frame's LZW codes stand for. That needs only the length of each string.
std::int64_t count_pixels(InputFile& file) {
  const int root_bits = file.byte();
  if (root_bits < 1 || root_bits > 8) throw InputError("the GIF is damaged");
  const int clear = 1 << root_bits;
  std::vector<int> lengths(clear + 2, 1);
  std::int64_t pixels = 0;
  int previous = 0;
  unsigned bits = 0;
  int bit_count = 0;
  while (int block_bytes = file.byte()) {
    while (block_bytes-- > 0) {
      bits |= file.byte() << bit_count;
      bit_count += 8;
      for (int width = 0; bit_count >= (width = std::min<int>(12, std::bit_width(lengths.size())));
           bit_count -= width, bits >>= width) {
        const int code = static_cast<int>(bits & ((1U << width) - 1));
        if (code == clear + 1) return pixels;
        if (code == clear) {
          lengths.resize(clear + 2);
          previous = 0;
          continue;
        }
        if (previous > 0 && lengths.size() < 4096) lengths.push_back(previous + 1);
        if (code >= std::ssize(lengths)) return pixels;
        previous = lengths[code];
        pixels += previous;
      }
    }
  }
  return pixels;
}

}  // namespace

LoadedImage decode_gif(InputFile& file, const ReadOptions& options) {
  const std::string screen = file.read(13);
  const Size canvas = checked_size(little_endian(screen, 6, 2), little_endian(screen, 8, 2));
  const std::string palette = read_palette(file, screen[10]);
  if (!find_frame(file)) throw InputError("the GIF has no frames");
  const std::int64_t first_frame = file.position();

  int frames = 0;
  do {
    throw_if_interrupted();
    read_palette(file, file.read(kDescriptorBytes).back());
    file.byte();
    skip_blocks(file);
    ++frames;
  } while (find_frame(file));

  file.seek(first_frame);
  const std::string frame = file.read(kDescriptorBytes);
  const Size size = checked_size(little_endian(frame, 4, 2), little_endian(frame, 6, 2));
  const std::string frame_palette = read_palette(file, frame.back());
  const std::int64_t codes = file.position();
  if (count_pixels(file) < size.pixels()) {
    throw InputError("the GIF holds fewer pixels than its header promises");
  }
  report_progress(options, 1, 10);

  // stb is shown this frame alone, without the extension that makes it blacken transparent pixels.
  const std::string header = "GIF89a" + frame.substr(4, 4) + screen[10] + std::string(2, '\0') +
                             palette + ',' + std::string(4, '\0') + frame.substr(4) + frame_palette;
  file.seek(codes);
  LoadedImage image{decode_with_stb(header, file, size, options.as_bytes)};
  if (frames > 1) image.notes.emplace_back(kFirstFrameNote);
  if (size != canvas) image.notes.emplace_back(kPartialFrameNote);
  return image;
}

}  // namespace lumascope
