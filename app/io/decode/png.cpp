#include <libdeflate.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/bytes.hpp"
#include "io/decode/decoders.hpp"
#include "io/decode/exif.hpp"
#include "io/decode/stb.hpp"

namespace lumascope {
namespace {

constexpr std::int64_t kBlockBytes = 1 << 16;

struct Chunk {
  std::string type;
  std::string start;  ///< The first block of its data.
};

/// Checks the CRC of a chunk that holds pixels or describes them, which stb does not.
Chunk read_chunk(InputFile& file) {
  const std::int64_t length = big_endian(file.read(4), 0, 4);
  Chunk chunk{file.read(4)};
  file.require(length + 4);
  std::uint32_t crc = libdeflate_crc32(0, chunk.type.data(), chunk.type.size());
  for (std::int64_t done = 0; done < length; done += kBlockBytes) {
    std::string block = file.read(std::min(kBlockBytes, length - done));
    crc = libdeflate_crc32(crc, block.data(), block.size());
    if (done == 0) chunk.start = std::move(block);
  }
  const bool critical = (chunk.type[0] & 0x20) == 0;
  if (big_endian(file.read(4), 0, 4) != crc && critical) {
    throw InputError("the PNG is damaged: a chunk fails its checksum");
  }
  return chunk;
}

}  // namespace

LoadedImage decode_png(InputFile& file, const ReadOptions& options) {
  file.skip(8);
  Chunk chunk = read_chunk(file);
  if (chunk.type == "CgBI") throw InputError("Apple's CgBI variant of PNG is not supported");
  if (chunk.type != "IHDR" || chunk.start.size() != 13) throw InputError("the PNG has no header");
  const Size size = checked_size(big_endian(chunk.start, 0, 4), big_endian(chunk.start, 4, 4));

  LoadedImage image;
  Orientation orientation = Orientation::top_left;
  while (chunk.type != "IEND") {
    throw_if_interrupted();
    chunk = read_chunk(file);
    if (chunk.type == "eXIf") orientation = exif_orientation(chunk.start);
    if (chunk.type == "acTL") image.notes = {kFirstFrameNote};
  }
  report_progress(options, 1, 10);
  file.seek(0);
  image.pixels = decode_with_stb("", file, size, options.as_bytes, orientation);
  return image;
}

}  // namespace lumascope
