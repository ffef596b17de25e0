#include "io/message.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/error.hpp"

namespace lumascope {

std::string about_file(const std::filesystem::path& file, std::string_view text) {
  std::string line = formatted("{}: {}", file.string(), text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == '\x7f'; }, '?');
  return line;
}

void naming_file(const std::filesystem::path& file, const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    throw InputError("{}", about_file(file, error.what()));
  } catch (const std::system_error& error) {
    throw InputError("{}", about_file(file, error.code().message()));
  } catch (const std::bad_alloc&) {
    throw InputError("{}", about_file(file, kOutOfMemory));
  }
}

void throw_errno(std::string_view action) {
  throw InputError("{}: {}", action, std::generic_category().message(errno));
}

}  // namespace lumascope
