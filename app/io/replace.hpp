#pragma once

#include <filesystem>
#include <string_view>

namespace lumascope {

/// Throws InputError if writing to `file` would destroy a file of another kind, as a slip such as
/// `--json mine.cu` would. `kind` is the usual extension of what is to be written, such as "json".
void require_same_kind(const std::filesystem::path& file, std::string_view kind);

}  // namespace lumascope
