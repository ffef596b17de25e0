#include "host/browser/page.hpp"

#include <algorithm>

namespace lumascope::host {
namespace {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};
constexpr EmbeddedFile kPageFiles[] = {
#include "page.inc"
};

const char* media_type_of(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  return name.ends_with(".css") ? "text/css; charset=utf-8" : "text/javascript; charset=utf-8";
}

}  // namespace

std::optional<PageFile> page_file(std::string_view name, std::string_view token) {
  const EmbeddedFile* file = std::ranges::find(kPageFiles, name, &EmbeddedFile::name);
  if (file == std::end(kPageFiles)) return std::nullopt;
  constexpr std::string_view kBlank = "TOKEN";
  std::string text(file->text);
  for (std::size_t at = 0; (at = text.find(kBlank, at)) != std::string::npos; at += token.size()) {
    text.replace(at, kBlank.size(), token);
  }
  return PageFile{text, media_type_of(name)};
}

}  // namespace lumascope::host
