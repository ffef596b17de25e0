#include "io/read.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/decode/decoders.hpp"
#include "io/extension.hpp"
#include "io/message.hpp"

namespace lumascope {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

/// A format that can be read: its usual extension, and its decoder.
struct Reader {
  std::string_view kind;
  LoadedImage (*decode)(InputFile&, const ReadOptions&) = nullptr;
};

Reader reader_for(InputFile& file) {
  const std::string start = file.peek(18);
  const auto has = [&](std::size_t offset, auto... options) {
    return offset < start.size() && (start.substr(offset).starts_with(options) || ...);
  };
  const auto word_ends_at = [&](std::size_t end) { return has(end, ' ', '\t', '\r', '\n', '#'); };
  if (has(0, "\x89PNG\r\n\x1a\n")) return {"png", decode_png};
  if (has(0, "\xff\xd8\xff")) return {"jpg", decode_jpeg};
  if (has(0, "v/1\x01")) return {"exr", decode_exr};
  if (has(0, "II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv)) return {"tif", decode_tiff};
  if (has(0, "RIFF") && has(8, "WEBP")) return {"webp", decode_webp};
  if (has(0, "\x93NUMPY")) return {"npy", decode_npy};
  if (has(0, "GIF87a", "GIF89a")) return {"gif", decode_gif};
  if (has(0, "#?RADIANCE", "#?RGBE")) return {"hdr", decode_hdr};
  if (has(0, "BM") && has(15, "\0\0\0"sv)) return {"bmp", decode_bmp};
  if (word_ends_at(2)) {
    if (has(0, "P1", "P2", "P3", "P4", "P5", "P6")) return {"pnm", decode_pnm};
    if (has(0, "PF", "Pf")) return {"pfm", decode_pfm};
  }
  if (has(0, "\xef\xbb\xbf")) {
    if (has(3, "P1", "P2", "P3") && word_ends_at(5)) return {"pnm", decode_pnm};
    if (has(3, "P4", "P5", "P6", "PF", "Pf", "#?"))
      throw InputError("the file was saved as UTF-8 text, which alters binary pixels");
  }
  if (has(0, "\xff\xfe", "\xfe\xff")) {
    throw InputError("the file is UTF-16 text, as PowerShell's > makes: save it as plain bytes");
  }
  return looks_like_tga(start) ? Reader{"tga", decode_tga} : Reader{};
}

/// The name counts as well as the content, so that a damaged image is reported and not passed over.
bool belongs_in_batch(const fs::directory_entry& entry) {
  constexpr std::string_view kExtensions[] = {"bmp", "exr", "gif", "hdr",  "jpeg", "jpg",
                                              "npy", "pbm", "pfm", "pgm",  "png",  "pnm",
                                              "ppm", "tga", "tif", "tiff", "webp"};
  std::error_code ignored;
  if (entry.path().filename().string().starts_with('.') || entry.is_directory(ignored)) {
    return false;
  }
  if (std::ranges::count(kExtensions, extension_of(entry.path())) > 0) return true;
  try {
    InputFile file(entry.path());
    return !image_kind(file).empty();
  } catch (const InputError&) {
    return false;
  }
}

std::vector<fs::path> images_in(const fs::path& folder) {
  std::vector<fs::path> images;
  naming_file(folder, [&] {
    for (const auto& entry : fs::directory_iterator(folder)) {
      throw_if_interrupted();
      if (belongs_in_batch(entry)) images.push_back(entry.path());
    }
    if (images.empty()) throw InputError("the folder holds no images");
  });
  std::ranges::sort(images);
  return images;
}

}  // namespace

std::string_view image_kind(InputFile& file) {
  return reader_for(file).kind;
}

LoadedImage read_image(const fs::path& file, const ReadOptions& options) {
  LoadedImage image;
  naming_file(file, [&] {
    InputFile input(file);
    if (input.size() == 0) throw InputError("the file is empty");
    const auto decode = reader_for(input).decode;
    if (!decode) {
      throw InputError(
          "not an image in a known format (PNG, JPEG, OpenEXR, TIFF, WebP, BMP, TGA, GIF, HDR, "
          "PNM, PFM or NumPy)");
    }
    report_progress(options, 0, 1);
    image = decode(input, options);
    input.require_unchanged();
    report_progress(options, 1, 1);
  });
  return image;
}

std::vector<fs::path> expand_folders(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      std::ranges::move(images_in(path), std::back_inserter(files));
    } else {
      files.push_back(path);
    }
  }
  return files;
}

}  // namespace lumascope
