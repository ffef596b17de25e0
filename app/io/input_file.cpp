#include "io/input_file.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/message.hpp"

namespace lumascope {

void throw_truncated() {
  throw InputError("the file is truncated");
}

void throw_changed() {
  throw InputError("the file changed while it was being read");
}

InputFile::InputFile(const std::filesystem::path& path) : path_(path) {
  // Looking comes first, because opening a FIFO waits for a writer.
  if (stat(path.c_str(), &opened_) != 0) throw_errno("cannot open");
  if (S_ISDIR(opened_.st_mode)) throw InputError("this is a folder, not an image");
  if (!S_ISREG(opened_.st_mode)) throw InputError("this is a pipe or device, not a regular file");
  stream_.reset(std::fopen(path.c_str(), "rbe"));
  if (!stream_ || fstat(fileno(stream()), &opened_) != 0) throw_errno("cannot open");
}

void InputFile::require(std::int64_t count) const {
  if (count > remaining()) {
    throw InputError("the file is truncated: it has {} where at least {} are promised",
                     counted(size(), "byte"), grouped(position() + count));
  }
}

void InputFile::require_unchanged() const {
  struct stat now{};
  if (fstat(fileno(stream()), &now) != 0) throw_errno("cannot read");
  if (now.st_size != opened_.st_size || now.st_mtim.tv_sec != opened_.st_mtim.tv_sec ||
      now.st_mtim.tv_nsec != opened_.st_mtim.tv_nsec) {
    throw_changed();
  }
}

void InputFile::seek(std::int64_t offset) {
  if (offset > size()) throw_truncated();
  if (fseeko(stream(), offset, SEEK_SET) != 0) throw_errno("cannot read");
}

void InputFile::read(void* bytes, std::int64_t count) {
  if (count == 0 || std::fread(bytes, count, 1, stream()) == 1) return;
  if (std::ferror(stream())) throw_errno("cannot read");
  throw_truncated();
}

std::string InputFile::read(std::int64_t count) {
  require(count);
  std::string bytes(count, '\0');
  read(bytes.data(), count);
  return bytes;
}

std::string InputFile::peek(std::int64_t count) {
  const std::int64_t start = position();
  std::string bytes = read(std::clamp<std::int64_t>(remaining(), 0, count));
  seek(start);
  return bytes;
}

}  // namespace lumascope
