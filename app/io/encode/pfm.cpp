#include <bit>

#include "io/encode/encoders.hpp"

namespace lumascope {

void encode_pfm(OutputFile& file, GrayView gray) {
  static_assert(std::endian::native == std::endian::little, "which the scale of -1 declares");
  file.write(formatted("Pf\n{} {}\n-1.0\n", gray.size.width, gray.size.height));
  for (int y = gray.size.height - 1; y >= 0; --y) file.write(gray.row(y), gray.row_bytes());
}

}  // namespace lumascope
