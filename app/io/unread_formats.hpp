#pragma once

#include <string_view>

namespace lumascope {

/// How much of a file's start it takes to tell its format.
inline constexpr int kSignatureBytes = 512;

/// The command that turns a camera raw file into a TIFF.
inline constexpr std::string_view kDevelop = "dcraw_emu -T -6 FILE";

/// A format that is recognised only so that the user can be told what to do about it.
struct UnreadFormat {
  std::size_t offset;  ///< Of the signature.
  std::string_view signature;
  std::string_view name;
  std::string_view conversion;  ///< A command that makes a readable file of it.
};

/// The format that a file with this start is in, or null.
const UnreadFormat* unread_format(std::string_view start);

/// Throws InputError that names a format, and the command that converts it.
[[noreturn]] void throw_unread(std::string_view name, std::string_view conversion);

}  // namespace lumascope
