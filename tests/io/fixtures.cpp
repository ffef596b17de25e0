#include "fixtures.hpp"

#include <libdeflate.h>

#include "core/format.hpp"
#include "io/bytes.hpp"
#include "io/owner.hpp"

namespace lumascope::fixtures {
namespace {

std::string u16(int value) {
  return little_endian_bytes(value, 2);
}

std::string u32(std::int64_t value) {
  return little_endian_bytes(value, 4);
}

}  // namespace

std::string bytes(const std::vector<int>& values) {
  return {values.begin(), values.end()};
}

std::string exif(int orientation) {
  return "II" + u16(42) + u32(8) + u16(1) + u16(0x112) + u16(3) + u32(1) + u32(orientation) +
         u32(0);
}

std::string png_chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian_bytes(data.size(), 4) + body +
         big_endian_bytes(libdeflate_crc32(0, body.data(), body.size()), 4);
}

std::string png(Size size, int depth, int colour_type, const std::string& rows,
                const std::string& chunks) {
  const Owner<libdeflate_compressor, libdeflate_free_compressor> zlib(
      libdeflate_alloc_compressor(1));
  std::string packed(libdeflate_zlib_compress_bound(zlib.get(), rows.size()), '\0');
  packed.resize(
      libdeflate_zlib_compress(zlib.get(), rows.data(), rows.size(), packed.data(), packed.size()));
  const std::string header = big_endian_bytes(size.width, 4) + big_endian_bytes(size.height, 4) +
                             bytes({depth, colour_type, 0, 0, 0});
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + chunks + png_chunk("IDAT", packed) +
         png_chunk("IEND", "");
}

std::string bmp(Size size, int depth, const std::string& rows, const std::string& table,
                int compression) {
  const auto offset = 54 + std::ssize(table);
  return "BM" + u32(offset + std::ssize(rows)) + u32(0) + u32(offset) + u32(40) + u32(size.width) +
         u32(size.height) + u16(1) + u16(depth) + u32(compression) + std::string(20, '\0') + table +
         rows;
}

std::string tga(Size size, int type, int depth, int descriptor, const std::string& data) {
  return bytes({0, 0, type}) + std::string(9, '\0') + u16(size.width) + u16(size.height) +
         bytes({depth, descriptor}) + data;
}

std::string gif_frame(Size size, const std::vector<int>& indices) {
  // With 7-bit roots, every code is a byte until the table grows.
  constexpr int kClear = 128;
  const std::string codes = bytes({kClear}) + bytes(indices) + bytes({kClear + 1});
  return "," + u32(0) + u16(size.width) + u16(size.height) +
         bytes({0, 7, static_cast<int>(codes.size())}) + codes + '\0';
}

std::string gif(Size size, const std::string& blocks) {
  return "GIF89a" + u16(size.width) + u16(size.height) + bytes({0x81, 0, 0}) +
         bytes({0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255}) + blocks + ";";
}

std::string hdr(const std::string& axes, const std::string& data, const std::string& signature) {
  return formatted("#?{}\nFORMAT=32-bit_rle_rgbe\n\n{}\n{}", signature, axes, data);
}

std::string npy(const std::string& dtype, const std::string& shape, const std::string& data,
                bool fortran, int version) {
  const std::string header = formatted("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n",
                                       dtype, fortran ? "True" : "False", shape);
  return "\x93NUMPY" + bytes({version, 0}) +
         little_endian_bytes(header.size(), version == 1 ? 2 : 4) + header + data;
}

std::string npz(const std::map<std::string, std::string>& members) {
  const auto two = [](std::size_t value) { return little_endian_bytes(value, 2); };
  std::string stored;
  std::string directory;
  for (const auto& [name, data] : members) {
    const std::string facts = two(20) + std::string(8, '\0') +
                              u32(libdeflate_crc32(0, data.data(), data.size())) +
                              u32(data.size()) + u32(data.size()) + two(name.size()) + two(0);
    directory += formatted("PK\1\2{}{}{}{}{}", two(20), facts, std::string(10, '\0'),
                           u32(stored.size()), name);
    stored += formatted("PK\3\4{}{}{}", facts, name, data);
  }
  return stored + directory + "PK\5\6" + u32(0) + two(members.size()) + two(members.size()) +
         u32(directory.size()) + u32(stored.size()) + two(0);
}

std::string qoi(Size size, const std::string& codes) {
  return "qoif" + big_endian_bytes(size.width, 4) + big_endian_bytes(size.height, 4) +
         bytes({4, 0}) + codes + bytes({0, 0, 0, 0, 0, 0, 0, 1});
}

std::map<std::string, std::string> one_of_each() {
  const std::string data(48, '\1');
  const std::string runs = bytes({2, 2, 0, 8, 136, 64, 136, 32, 132, 1, 4, 1, 2, 3, 4, 136, 129});
  return {
      {"png", png({2, 2}, 8, 2, data.substr(0, 14), png_chunk("eXIf", exif(6)))},
      {"bmp", bmp({4, 4}, 24, data)},
      {"palette-bmp", bmp({4, 4}, 8, data.substr(0, 16), data)},
      {"masks-bmp", bmp({4, 6}, 16, data, u32(0xf800) + u32(0x7e0) + u32(0x1f), 3)},
      {"rle-bmp", bmp({3, 2}, 8, bytes({3, 1, 0, 0, 0, 3, 2, 0, 1, 0, 0, 0, 0, 1}), data, 1)},
      {"qoi", qoi({2, 2}, bytes({0xfe, 1, 2, 3, 0x7f, 0xa2, 0x88, 0xc0}))},
      {"tga", tga({4, 4}, 2, 24, 0, data)},
      {"rle-tga", tga({2, 2}, 11, 8, 0, bytes({0x81, 7, 1, 8, 9}))},
      {"gif", gif({2, 2}, gif_frame({2, 2}, {0, 1, 2, 3}) + gif_frame({1, 1}, {1}))},
      {"hdr", hdr("-Y 3 +X 4", data)},
      {"rle-hdr", hdr("-Y 2 +X 8", runs + runs)},
      {"ascii-pbm", "P1 2 2 0110"},
      {"ascii-ppm", "P3 # note\n2 1 9 1 2 3 4 5 6"},
      {"pbm", "P4 16 24\n" + data},
      {"pgm", "P5 4 6 1000\n" + data},
      {"ppm", "P6 4 4 255\n" + data},
      {"pam", "P7\nWIDTH 4\nHEIGHT 3\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n" + data},
      {"pfm", "PF\n2 2\n-1.0\n" + data},
      {"npy", npy("<f4", "2, 2, 3", data)},
      {"batch-npy", npy("<i2", "2, 2, 2, 3", data)},
      {"npz", npz({{"a.npy", npy("|u1", "4, 4, 3", data)}})},
      {"fortran-npy", npy(">u2", "1, 3, 4, 2", data, true, 2)},
  };
}

}  // namespace lumascope::fixtures
