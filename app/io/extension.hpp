#pragma once

#include <cctype>
#include <filesystem>
#include <string>

namespace lumascope {

/// "png" for "photo.PNG".
inline std::string extension_of(const std::filesystem::path& file) {
  std::string extension = file.extension().string().erase(0, 1);
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

}  // namespace lumascope
