#pragma once

// A slip on a command line, such as `-o *.png` or `--json package.json`, must not destroy a file.

#include <filesystem>
#include <string_view>

namespace lumascope {

/// Throws InputError if writing to `file` would destroy a file of another kind, as `--json mine.cu`
/// would. `kind` is the usual extension of what is to be written, such as "json".
void require_same_kind(const std::filesystem::path& file, std::string_view kind);

enum class Output { result, screenshot, report, junit };

/// How our own JUnit files are known.
inline constexpr std::string_view kJunitMark = R"(<testsuites name="lumascope")";

/// Throws InputError, which names --force, unless there is nothing to lose at `file` or Lumascope
/// wrote it as the same sort of output.
void require_own_or_new(const std::filesystem::path& file, Output output);

/// Whether -o wrote this image or array.
bool is_own_result(const std::filesystem::path& file);

/// Whether writing there would replace something. A pipe, a device or an empty file has nothing.
bool has_content(const std::filesystem::path& file);

}  // namespace lumascope
