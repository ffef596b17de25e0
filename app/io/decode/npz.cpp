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

/// A member that is an image.
struct Picture {
  Member member;
  double samples = 0;      ///< Of its whole batch.
  std::int64_t bytes = 0;  ///< From its start to the end of its first image.
};

std::string array_name(const Member& member) {
  return std::filesystem::path(member.m_filename).stem();
}

/// Masks, depths and labels often lie beside the pictures. They have fewer samples, though they may
/// well have more bytes.
Picture largest_picture(mz_zip_archive& zip, ArrayLayout layout) {
  Picture largest{};
  std::string first_refusal;
  for (mz_uint i = 0; i < mz_zip_reader_get_num_files(&zip); ++i) {
    Member member{};
    require_zip(zip, mz_zip_reader_file_stat(&zip, i, &member) != 0);
    try {
      InputFile start = Unzipped(zip, member, kNpyHeaderRoom, false).open(member);
      const NpyImage array = read_npy_header(start, layout);
      const double samples = static_cast<double>(array.batch) *
                             static_cast<double>(array.size.pixels() * array.format.samples);
      if (samples > largest.samples) largest = {member, samples, start.position() + array.bytes()};
    } catch (const InputError& error) {
      if (first_refusal.empty())
        first_refusal = formatted("; in '{}', {}", array_name(member), error.what());
    }
  }
  if (largest.samples == 0) throw InputError("the .npz holds no image{}", first_refusal);
  return largest;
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
  const Picture picture = largest_picture(zip, options.layout);
  InputFile array = Unzipped(zip, picture.member, picture.bytes, true).open(picture.member);
  LoadedImage image = decode_npy(array, options);
  if (const mz_uint members = mz_zip_reader_get_num_files(&zip); members > 1) {
    image.notes.push_back(formatted("Array '{}' was read, the largest image among {} arrays.",
                                    array_name(picture.member), members));
  }
  return image;
}

}  // namespace lumascope
