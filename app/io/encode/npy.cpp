#include <bit>

#include "io/bytes.hpp"
#include "io/encode/encoders.hpp"

namespace lumascope {

void encode_npy(OutputFile& file, GrayView gray) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::string_view kSignature{"\x93NUMPY\x01\0", 8};
  constexpr std::size_t kDataOffset = 128;  // NumPy aligns data to 64 bytes.
  std::string header = formatted("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                                 gray.size.height, gray.size.width);
  header.resize(kDataOffset - kSignature.size() - 2, ' ');
  header.back() = '\n';
  file.write(kSignature);
  file.write(little_endian_bytes(header.size(), 2) + header);
  for (int y = 0; y < gray.size.height; ++y) file.write(gray.row(y), gray.row_bytes());
}

}  // namespace lumascope
