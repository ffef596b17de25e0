#include "io/replace.hpp"

#include "core/error.hpp"
#include "io/extension.hpp"
#include "io/input_file.hpp"
#include "io/message.hpp"
#include "io/output_file.hpp"
#include "io/read.hpp"

namespace lumascope {
namespace {

namespace fs = std::filesystem;

std::string usual_extension(std::string_view extension) {
  return std::string(extension == "jpeg" ? "jpg" : extension == "tiff" ? "tif" : extension);
}

bool starts_like_json(std::string start) {
  std::erase_if(start, [](char c) { return std::isspace(c & 0xFF) != 0; });
  if (start.starts_with("\xef\xbb\xbf")) start.erase(0, 3);
  return start.starts_with("{\"") || start.starts_with("{}");
}

/// By content where that tells. Otherwise by name, so that a damaged result can be written again.
std::string kind_of(const fs::path& file) {
  try {
    InputFile existing(file);
    if (const std::string_view image = image_kind(existing); !image.empty())
      return std::string(image);
    if (starts_like_json(existing.peek(256))) return "json";
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // It cannot be read, so there is only its name to go by.
  }
  return usual_extension(extension_of(file));
}

}  // namespace

void require_same_kind(const fs::path& file, std::string_view kind) {
  std::error_code missing;
  if (!is_regular_file(file, missing) || file_size(file, missing) == 0) return;
  const fs::path target = follow_links(file);
  if (is_open_stream(target) || kind_of(target) == usual_extension(kind)) return;
  throw InputError(
      "{}", about_file(file, formatted("this is not a .{} file, so it is not replaced by one: "
                                       "give another name, or delete it first",
                                       kind)));
}

}  // namespace lumascope
