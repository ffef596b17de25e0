#include <bit>

#include "core/format.hpp"
#include "io/bytes.hpp"
#include "io/encode/encoders.hpp"

namespace lumascope {

void encode_npy(OutputFile& file, PixelView gray) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::string_view kSignature{"\x93NUMPY\x01\0", 8};
  constexpr std::size_t kDataOffset = 128;  // NumPy aligns data to 64 bytes.
  const int bytes = gray.format.sample_bytes();
  std::string header = formatted(
      "{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}, {}), }}", bytes == 1 ? '|' : '<',
      is_integer(gray.format.type) ? 'u' : 'f', bytes, gray.size.height, gray.size.width);
  header.resize(kDataOffset - kSignature.size() - 2, ' ');
  header.back() = '\n';
  file.write(kSignature);
  file.write(little_endian_bytes(header.size(), 2) + header);
  for (int y = 0; y < gray.size.height; ++y) file.write(gray.at({0, y}), gray.row_bytes());
}

}  // namespace lumascope
