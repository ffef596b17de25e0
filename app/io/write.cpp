#include "io/write.hpp"

#include <algorithm>
#include <atomic>

#include "core/error.hpp"
#include "core/packed_image.hpp"
#include "core/parallel.hpp"
#include "core/samples.hpp"
#include "io/encode/encoders.hpp"
#include "io/extension.hpp"
#include "io/message.hpp"
#include "io/replace.hpp"

namespace lumascope {
namespace {

namespace fs = std::filesystem;

/// A kind of file that a result can be written as.
struct GrayFormat {
  std::string_view extension;
  /// The type in which it stores a result of the given type.
  SampleType (*stores)(SampleType result);
  void (*encode)(OutputFile&, PixelView);
};

SampleType always_floats(SampleType /*result*/) {
  return SampleType::f32;
}

SampleType always_bytes(SampleType /*result*/) {
  return SampleType::u8;
}

/// Neither NumPy nor TIFF has bfloat16, and a float holds one exactly.
SampleType its_own(SampleType result) {
  return result == SampleType::bf16 ? SampleType::f32 : result;
}

SampleType png_levels(SampleType result) {
  return bytes_of(result) == 2 ? SampleType::u16 : SampleType::u8;
}

void write_png_levels(OutputFile& file, PixelView gray) {
  if (gray.format.type == SampleType::u16) return encode_png(file, gray.as<std::uint16_t, 1>());
  encode_png(file, gray.as<std::uint8_t, 1>());
}

void write_jpeg_levels(OutputFile& file, PixelView gray) {
  encode_jpeg(file, gray.as<std::uint8_t, 1>());
}

constexpr GrayFormat kGrayFormats[] = {
    {"npy", its_own, encode_npy},
    {"tif", its_own, encode_tiff},
    {"tiff", its_own, encode_tiff},
    {"pfm", always_floats,
     [](OutputFile& to, PixelView gray) { encode_pfm(to, gray.as<float, 1>()); }},
    {"exr", always_floats,
     [](OutputFile& to, PixelView gray) { encode_exr(to, gray.as<float, 1>()); }},
    {"png", png_levels, write_png_levels},
    {"jpg", always_bytes, write_jpeg_levels},
    {"jpeg", always_bytes, write_jpeg_levels},
};

GrayFormat gray_format(const fs::path& file) {
  const auto* format = std::ranges::find(kGrayFormats, extension_of(file), &GrayFormat::extension);
  if (format != std::end(kGrayFormats)) return *format;
  throw InputError("{}",
                   about_file(file, "the output format must be png, jpg, tif, npy, pfm or exr"));
}

/// Rounds to the nearest level. Returns how many pixels had none: too low, too high or NaN.
template <class Level>
std::int64_t quantise(GrayView gray, View<Level, 1> levels) {
  constexpr double kWhite = std::numeric_limits<Level>::max();
  const int width = gray.size.width;
  std::atomic<std::int64_t> clipped = 0;
  for_each_row(gray.size, [&](int y) {
    const float* from = gray.row(y);
    Level* to = levels.row(y);
    int fitted = 0;
    for (int x = 0; x < width; ++x) {
      const double level = from[x] * kWhite + 0.5;
      fitted += level >= 0 && level < kWhite + 1;
      to[x] = static_cast<Level>(level >= 0 ? std::min(level, kWhite) : 0);
    }
    clipped += width - fitted;
  });
  return clipped;
}

/// A result in another type. Adds the pixels that it had to clip to `clipped`.
PackedImage retyped(PixelView gray, SampleType type, std::int64_t& clipped) {
  if (!is_integer(type) || is_integer(gray.format.type))
    return repack(gray, {ChannelOrder::gray, type});
  if (gray.format != kGrayFloat) return retyped(repack(gray, kGrayFloat).view(), type, clipped);
  PackedImage levels(gray.size, {ChannelOrder::gray, type});
  clipped += type == SampleType::u8
                 ? quantise(gray.as<float, 1>(), levels.span().as<std::uint8_t, 1>())
                 : quantise(gray.as<float, 1>(), levels.span().as<std::uint16_t, 1>());
  return levels;
}

void write_file(const fs::path& path, std::string_view kind,
                const std::function<void(OutputFile&)>& fill) {
  require_same_kind(path, kind);
  naming_file(path, [&] {
    OutputFile file(path);
    fill(file);
    file.commit();
  });
}

}  // namespace

bool has_gray_format(const fs::path& file) {
  return std::ranges::count(kGrayFormats, extension_of(file), &GrayFormat::extension) > 0;
}

void require_gray_format(const fs::path& file) {
  gray_format(file);
}

const fs::path* input_overwritten_by(const fs::path& output, const std::vector<fs::path>& inputs) {
  std::error_code missing;
  if (!fs::exists(output, missing)) return nullptr;
  const auto found = std::ranges::find_if(
      inputs, [&](const fs::path& input) { return fs::equivalent(output, input, missing); });
  return found == inputs.end() ? nullptr : &*found;
}

void require_not_an_input(const fs::path& output, const std::vector<fs::path>& inputs) {
  if (const fs::path* input = input_overwritten_by(output, inputs)) {
    throw InputError("{}", about_file(output, "this would overwrite the input " + input->string()));
  }
}

std::int64_t write_gray(const fs::path& file, PixelView gray) {
  const GrayFormat format = gray_format(file);
  std::int64_t clipped = 0;
  write_file(file, format.extension, [&](OutputFile& output) {
    const SampleType type = format.stores(gray.format.type);
    if (type == gray.format.type) return format.encode(output, gray);
    format.encode(output, retyped(gray, type, clipped).view());
  });
  return clipped;
}

void write_screenshot(const fs::path& file, View<const std::uint8_t, 4> rgba) {
  write_file(file, "png", [&](OutputFile& output) {
    std::vector<std::uint8_t> samples(rgba.size.pixels() * 3);
    const auto rgb = View<std::uint8_t, 3>::dense(samples.data(), rgba.size);
    for (int y = 0; y < rgba.size.height; ++y) {
      for (int x = 0; x < rgba.size.width; ++x) std::copy_n(rgba.at({x, y}), 3, rgb.at({x, y}));
    }
    encode_png(output, ByteView<3>(rgb));
  });
}

void write_json(const fs::path& file, std::string_view text) {
  write_file(file, "json", [&](OutputFile& output) { output.write(text); });
}

}  // namespace lumascope
