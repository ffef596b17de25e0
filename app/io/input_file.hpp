#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <string>

#include "io/owner.hpp"

namespace lumascope {

[[noreturn]] void throw_truncated();
[[noreturn]] void throw_changed();

/// A regular file that throws InputError when asked for bytes that it does not have.
/// It is never mapped: another program may shorten it, which would be a SIGBUS.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  std::FILE* stream() const { return stream_.get(); }
  std::int64_t size() const { return opened_.st_size; }
  std::int64_t position() const { return ftello(stream()); }
  std::int64_t remaining() const { return size() - position(); }

  /// Throws unless `count` more bytes follow.
  void require(std::int64_t count) const;
  /// Throws if the file was written to since it was opened.
  void require_unchanged() const;

  void seek(std::int64_t offset);
  void skip(std::int64_t count) { seek(position() + count); }
  void read(void* bytes, std::int64_t count);
  std::string read(std::int64_t count);
  /// The next `count` bytes, or as many as there are, without moving on.
  std::string peek(std::int64_t count);

  /// The next byte, or EOF.
  int next() { return getc_unlocked(stream()); }
  int byte() {
    const int value = next();
    if (value == EOF) throw_truncated();
    return value;
  }

 private:
  std::filesystem::path path_;
  Stream stream_;
  struct stat opened_{};
};

}  // namespace lumascope
