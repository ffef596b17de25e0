#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lumascope {

// Unsigned numbers of up to four bytes, as file headers hold them.

inline std::uint32_t little_endian(std::string_view bytes, std::size_t offset, int count) {
  std::uint32_t value = 0;
  while (count-- > 0) value = value << 8 | static_cast<std::uint8_t>(bytes.at(offset + count));
  return value;
}

inline std::uint32_t big_endian(std::string_view bytes, std::size_t offset, int count) {
  std::uint32_t value = 0;
  while (count-- > 0) value = value << 8 | static_cast<std::uint8_t>(bytes.at(offset++));
  return value;
}

inline std::string little_endian_bytes(std::uint32_t value, int count) {
  std::string bytes;
  for (; count > 0; --count, value >>= 8) bytes += static_cast<char>(value);
  return bytes;
}

inline std::string big_endian_bytes(std::uint32_t value, int count) {
  const std::string bytes = little_endian_bytes(value, count);
  return {bytes.rbegin(), bytes.rend()};
}

}  // namespace lumascope
