#include "io/write.hpp"

#include <algorithm>
#include <atomic>

#include "core/error.hpp"
#include "core/packed_image.hpp"
#include "core/parallel.hpp"
#include "io/encode/encoders.hpp"
#include "io/extension.hpp"
#include "io/message.hpp"
#include "io/replace.hpp"

namespace lumascope {
namespace {

namespace fs = std::filesystem;

/// One of the two encoders is set.
struct GrayFormat {
  std::string_view extension;
  void (*encode_floats)(OutputFile&, GrayView);
  void (*encode_bytes)(OutputFile&, ByteView<1>);
};

constexpr GrayFormat kGrayFormats[] = {
    {"npy", encode_npy, nullptr}, {"pfm", encode_pfm, nullptr},  {"exr", encode_exr, nullptr},
    {"png", nullptr, encode_png}, {"jpg", nullptr, encode_jpeg}, {"jpeg", nullptr, encode_jpeg},
};

GrayFormat gray_format(const fs::path& file) {
  const auto* format = std::ranges::find(kGrayFormats, extension_of(file), &GrayFormat::extension);
  if (format != std::end(kGrayFormats)) return *format;
  throw InputError("{}", about_file(file, "the output format must be png, jpg, npy, pfm or exr"));
}

/// Rounds to the nearest of 256 levels. Returns how many pixels had none: too low, too high or NaN.
std::int64_t quantise(GrayView gray, View<std::uint8_t, 1> bytes) {
  const int width = gray.size.width;
  std::atomic<std::int64_t> clipped = 0;
  parallel_for(gray.size.height, row_grain(width), [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t y = begin; y < end; ++y) {
      const float* from = gray.row(y);
      std::uint8_t* to = bytes.row(y);
      int fitted = 0;
      for (int x = 0; x < width; ++x) {
        const double level = from[x] * 255.0 + 0.5;
        fitted += level >= 0 && level < 256;
        to[x] = static_cast<std::uint8_t>(level >= 0 ? std::min(level, 255.0) : 0);
      }
      clipped += width - fitted;
    }
  });
  return clipped;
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

std::int64_t write_gray(const fs::path& file, PixelView result) {
  const GrayView gray = result.as<float, 1>();
  const GrayFormat format = gray_format(file);
  std::int64_t clipped = 0;
  write_file(file, format.extension, [&](OutputFile& output) {
    if (format.encode_floats) return format.encode_floats(output, gray);
    const auto levels = std::make_unique_for_overwrite<std::uint8_t[]>(gray.size.pixels());
    const auto bytes = View<std::uint8_t, 1>::dense(levels.get(), gray.size);
    clipped = quantise(gray, bytes);
    format.encode_bytes(output, bytes);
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
