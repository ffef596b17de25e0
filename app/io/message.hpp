#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace lumascope {

inline constexpr std::string_view kOutOfMemory = "there is not enough memory for this image";

/// "FILE: text" on one line: control characters in either become '?'.
std::string about_file(const std::filesystem::path& file, std::string_view text);

/// Runs `work`, turning its failures into an InputError that names `file`.
void naming_file(const std::filesystem::path& file, const std::function<void()>& work);

/// Throws InputError with `action` and the system's words for errno.
[[noreturn]] void throw_errno(std::string_view action);

}  // namespace lumascope
