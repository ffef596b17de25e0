#include "io/decode/tiff_file.hpp"

#include <algorithm>
#include <cstdarg>

#include "core/error.hpp"
#include "core/text.hpp"

namespace lumascope {
namespace {

int keep_first_error(TIFF* /*tiff*/, void* user, const char* /*module*/, const char* format,
                     va_list arguments) {
  auto& complaint = *static_cast<std::string*>(user);
  if (complaint.empty()) {
    char text[256];
    std::vsnprintf(text, sizeof(text), format, arguments);
    complaint = text;
  }
  return 1;
}

/// Most warnings are about tags of no interest. These ones mean that something was made up.
int keep_grave_warning(TIFF* tiff, void* user, const char* module, const char* format,
                       va_list arguments) {
  const std::string_view source = module ? module : "";
  const std::string_view text = format;
  const bool grave = source == "JPEGLib" || source.starts_with("Fax") ||
                     text.starts_with("IO error") || text.starts_with("Improper JPEG strip");
  return grave ? keep_first_error(tiff, user, module, format, arguments) : 1;
}

}  // namespace

TiffFile::TiffFile(const InputFile& file) : file_bytes_(file.size()) {
  const Owner<TIFFOpenOptions, TIFFOpenOptionsFree> options(TIFFOpenOptionsAlloc());
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_first_error, &complaint_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_grave_warning, &complaint_);
  tiff_.reset(TIFFOpenExt(file.path().c_str(), "rm", options.get()));  // "m": do not map.
  if (!tiff_ || complaint_.starts_with("IO error")) {
    throw InputError("the TIFF is truncated or damaged: {}", complaint_);
  }
  complaint_.clear();  // Any other complaint so far is about the value of one tag.
}

void TiffFile::check(bool succeeded) const {
  if (!complaint_.empty()) throw InputError("cannot decode the TIFF: {}", complaint_);
  if (!succeeded) throw InputError("the TIFF is damaged");
}

void TiffFile::require_pixels() const {
  const std::uint32_t blocks =
      TIFFIsTiled(get()) ? TIFFNumberOfTiles(get()) : TIFFNumberOfStrips(get());
  for (std::uint32_t block = 0; block < blocks; ++block) {
    const std::uint64_t offset = TIFFGetStrileOffset(get(), block);
    const std::uint64_t bytes = TIFFGetStrileByteCount(get(), block);
    if (bytes == 0) throw InputError("the TIFF holds fewer pixels than its header promises");
    if (offset > file_bytes_ || bytes > file_bytes_ - offset) throw_truncated();
  }
}

void TiffFile::require_plausible_block(std::uint64_t bytes) const {
  // libtiff clears the whole buffer when it runs out of data.
  if (bytes > std::max<std::uint64_t>(128 << 20, 32 * file_bytes_)) {
    throw InputError("the TIFF promises blocks of {} in a file of {}", bytes_text(bytes),
                     bytes_text(file_bytes_));
  }
}

}  // namespace lumascope
