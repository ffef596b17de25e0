// What numpy.savez writes: a ZIP archive of .npy files.

#include <miniz/miniz.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/bytes.hpp"
#include "io/decode/decoders.hpp"
#include "io/decode/npy_header.hpp"
#include "io/message.hpp"

namespace lumascope {
namespace {

using Member = mz_zip_archive_file_stat;

/// Room for the header of any array that is an image.
constexpr std::int64_t kNpyHeaderRoom = 1 << 16;

void require_zip(mz_zip_archive& zip, bool succeeded) {
  if (succeeded) return;
  throw InputError("the .npz is truncated or damaged: {}",
                   mz_zip_get_error_string(mz_zip_get_last_error(&zip)));
}

/// The start of a member, as a file in memory.
class Unzipped {
 public:
  /// Keeps `bytes` bytes. With `verify`, it reads on to the member's checksum.
  Unzipped(mz_zip_archive& zip, const Member& member, std::int64_t bytes, bool verify)
      : stream_(fdopen(memfd_create("array", MFD_CLOEXEC), "w")) {
    if (!stream_) throw_errno("cannot unpack");
    Owner<mz_zip_reader_extract_iter_state, mz_zip_reader_extract_iter_free> reader(
        mz_zip_reader_extract_iter_new(&zip, member.m_file_index, 0));
    require_zip(zip, reader != nullptr);
    std::string block(kNpyHeaderRoom, '\0');
    for (std::int64_t count = 1; count > 0 && (verify || bytes > 0); bytes -= count) {
      throw_if_interrupted();
      count = static_cast<std::int64_t>(
          mz_zip_reader_extract_iter_read(reader.get(), block.data(), block.size()));
      std::fwrite(block.data(), 1, std::clamp<std::int64_t>(bytes, 0, count), stream_.get());
    }
    if (verify) require_zip(zip, mz_zip_reader_extract_iter_free(reader.release()) != 0);
    if (std::fflush(stream_.get()) != 0 || std::ferror(stream_.get()) != 0)
      throw_errno("cannot unpack");
  }

  /// Makes the file as long as the whole member. The part that was not kept takes no memory.
  InputFile open(const Member& member) const {
    const int descriptor = fileno(stream_.get());
    if (ftruncate(descriptor, static_cast<off_t>(member.m_uncomp_size)) != 0)
      throw_errno("cannot unpack");
    return InputFile(formatted("/proc/self/fd/{}", descriptor));
  }

 private:
  Stream stream_;
};

/// Largest first, since labels and other small arrays often lie beside the pictures.
std::vector<Member> members_of(mz_zip_archive& zip) {
  std::vector<Member> members(mz_zip_reader_get_num_files(&zip));
  for (mz_uint i = 0; i < members.size(); ++i)
    require_zip(zip, mz_zip_reader_file_stat(&zip, i, &members[i]) != 0);
  std::ranges::stable_sort(members, std::greater(), &Member::m_uncomp_size);
  return members;
}

}  // namespace

bool looks_like_npz(std::string_view start) {
  constexpr int kNameOffset = 30;
  return start.size() > kNameOffset && start.starts_with("PK\3\4") &&
         start.substr(kNameOffset, little_endian(start, 26, 2)).ends_with(".npy");
}

LoadedImage decode_npz(InputFile& file, const ReadOptions& options) {
  mz_zip_archive zip{};
  const Owner<mz_zip_archive, mz_zip_reader_end> owner(&zip);
  require_zip(zip, mz_zip_reader_init_cfile(&zip, file.stream(), file.size(), 0) != 0);
  const std::vector<Member> members = members_of(zip);
  std::string first_refusal;
  for (const Member& member : members) {
    const std::string name = std::filesystem::path(member.m_filename).stem();
    std::int64_t needed = 0;
    try {
      InputFile start = Unzipped(zip, member, kNpyHeaderRoom, false).open(member);
      needed = read_npy_header(start, options.layout).bytes();
      needed += start.position();
    } catch (const InputError& error) {
      if (first_refusal.empty()) first_refusal = formatted("; in '{}', {}", name, error.what());
      continue;
    }
    InputFile array = Unzipped(zip, member, needed, true).open(member);
    LoadedImage image = decode_npy(array, options);
    if (members.size() > 1) {
      image.notes.push_back(formatted("Array '{}' was read, the largest image among {} arrays.",
                                      name, members.size()));
    }
    return image;
  }
  throw InputError("the .npz holds no image{}", first_refusal);
}

}  // namespace lumascope
