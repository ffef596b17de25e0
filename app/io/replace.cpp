#include "io/replace.hpp"

#include "core/error.hpp"
#include "io/encode/encoders.hpp"
#include "io/extension.hpp"
#include "io/input_file.hpp"
#include "io/message.hpp"
#include "io/output_file.hpp"
#include "io/read.hpp"
#include "io/unread_formats.hpp"

namespace lumascope {
namespace {

namespace fs = std::filesystem;

std::string usual_extension(std::string_view extension) {
  return std::string(extension == "jpeg" ? "jpg" : extension == "tiff" ? "tif" : extension);
}

bool starts_like_json(std::string start) {
  std::erase_if(start, [](char c) { return std::isspace(c & 0xFF) != 0; });
  if (start.starts_with("\xef\xbb\xbf")) start.erase(0, 3);
  // Settings files often open with a comment.
  return start.starts_with('{') || start.starts_with('[') || start.starts_with('/');
}

/// By content where that tells. Otherwise by name, so that a damaged file can be written again.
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

bool is_own_report(InputFile& file) {
  // Another program may have sorted its keys.
  const std::string text = file.peek(std::min<std::int64_t>(file.size(), 1 << 26));
  return std::ranges::all_of(std::array{"\"schema\"", "\"backend\"", "\"peak_gbps\""},
                             [&](const char* key) { return text.find(key) != std::string::npos; });
}

bool has_mark(InputFile& file, std::string_view kind, std::string_view mark) {
  constexpr std::int64_t kHeaderBytes = 1024;
  constexpr std::int64_t kTiffTailBytes = 4 << 20;
  if (kind == "npy" || kind == "pfm")
    return file.peek(kind == "npy" ? 128 : 24).find(kind == "npy" ? kNpyMark : kPfmMark) !=
           std::string::npos;
  // A TIFF's tags come after its pixels.
  if (kind == "tif") file.seek(std::max<std::int64_t>(0, file.size() - kTiffTailBytes));
  return file.peek(kind == "tif" ? kTiffTailBytes : kHeaderBytes).find(mark) != std::string::npos;
}

/// A file that is of no known format, though it is named as the output is, counts as damaged.
bool is_own_or_damaged(const fs::path& path, Output output) {
  InputFile file(path);
  if (output == Output::junit) return file.peek(256).find(kJunitMark) != std::string::npos;
  if (output == Output::report) return is_own_report(file) || !starts_like_json(file.peek(256));
  const std::string_view kind = image_kind(file);
  if (kind.empty()) return unread_format(file.peek(kSignatureBytes)) == nullptr;
  return has_mark(file, kind, output == Output::result ? kResultMark : kScreenshotMark);
}

}  // namespace

bool is_own_result(const fs::path& file) {
  return is_own_or_damaged(file, Output::result);
}

bool has_content(const fs::path& file) {
  std::error_code missing;
  return is_regular_file(file, missing) && file_size(file, missing) > 0 &&
         !is_open_stream(follow_links(file));
}

void require_same_kind(const fs::path& file, std::string_view kind) {
  if (!has_content(file) || kind_of(follow_links(file)) == usual_extension(kind)) return;
  throw InputError(
      "{}",
      about_file(
          file, formatted("this is not a .{} file, so it is not replaced by one: give another name",
                          kind)));
}

void require_own_or_new(const fs::path& file, Output output) {
  if (!has_content(file)) return;
  try {
    if (output != Output::junit)
      require_same_kind(file, output == Output::report ? "json" : extension_of(file));
  } catch (const InputError& error) {
    throw InputError("{}, or add --force", error.what());
  }
  naming_file(file, [&] {
    if (is_own_or_damaged(follow_links(file), output)) return;
    throw InputError(
        "this is no earlier {} of Lumascope's, so it is not replaced: give another name, or add "
        "--force",
        output == Output::result   ? "result"
        : output == Output::report ? "report"
        : output == Output::junit  ? "JUnit report"
                                   : "screenshot");
  });
}

}  // namespace lumascope
