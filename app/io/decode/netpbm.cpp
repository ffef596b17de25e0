// PBM, PGM and PPM (together PNM) and PFM, which share one kind of header.

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/decode/decoders.hpp"
#include "io/decode/raster.hpp"

namespace lumascope {
namespace {

/// The words of a header or of an ASCII raster, without space and comments.
class Words {
 public:
  explicit Words(InputFile& file) : file_(file) {}

  /// Also takes the one space that ends the word.
  std::string word() {
    std::string text(1, first_character());
    for (end_ = next(); end_ != EOF && !is_space(end_); end_ = next()) {
      if (text.size() > 64) throw InputError("a number in the file is too long");
      text += static_cast<char>(end_);
    }
    return text;
  }

  template <class T>
  T number(std::string_view what) {
    const auto value = parse_number<T>(word());
    if (!value) throw InputError("{} is not a valid number", what);
    return *value;
  }

  Size size() {
    const auto width = number<std::int64_t>("the width");
    return checked_size(width, number<std::int64_t>("the height"));
  }

  bool ended_with_file() const { return end_ == EOF; }

  char first_character() {
    int c = next();
    while (is_space(c)) c = next();
    if (c == EOF) throw_truncated();
    return static_cast<char>(c);
  }

  /// Moves to binary rows of `bytes` in all. After a CR, an LF could be the end of a Windows line
  /// or the first sample: the length of the file tells which.
  void end_header(std::int64_t bytes) {
    if (end_ == '\r' && file_.remaining() > bytes && file_.peek(1) == "\n") {
      file_.skip(1);
      require_written_as_binary(file_, bytes);
    }
    file_.require(bytes);
  }

  /// Throws unless `count` ASCII samples can follow. Counting is far quicker than parsing, so a
  /// short file is refused early. A comment's words count too, which can only put that off.
  void require_samples(std::int64_t count, bool are_single_digits) {
    const std::int64_t start = file_.position();
    for (char last = ' '; count > 0;) {
      if (file_.remaining() <= 0) throw_truncated();
      const std::string text = last + file_.read(std::min<std::int64_t>(file_.remaining(), 65536));
      // No branches, since the lengths of numbers cannot be predicted.
      for (std::size_t i = 1; i < text.size(); ++i)
        count -= int{!is_space(text[i])} & (int{are_single_digits} | int{is_space(text[i - 1])});
      last = text.back();
    }
    file_.seek(start);
  }

 private:
  static bool is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  int next() {
    int c = file_.next();
    if (c != '#') return c;
    while (c != '\n' && c != '\r' && c != EOF) c = file_.next();
    return c;
  }

  InputFile& file_;
  int end_ = EOF;
};

struct Pnm {
  char kind = 0;  ///< The digit of P1 to P6.
  Size size;
  int maximum = 1;

  bool ascii() const { return kind <= '3'; }
  bool bitmap() const { return kind == '1' || kind == '4'; }
  int samples() const { return kind == '3' || kind == '6' ? 3 : 1; }
  std::int64_t binary_row_bytes() const {
    return bitmap() ? ceil_div(size.width, 8) : size.width * samples() * (maximum > 255 ? 2 : 1);
  }
};

/// In a bitmap, 1 is black.
void read_row(InputFile& file, Words& words, const Pnm& pnm, std::vector<std::uint32_t>& row) {
  if (pnm.kind == '1') {
    for (auto& sample : row) sample = '1' - words.first_character();
  } else if (pnm.ascii()) {
    for (auto& sample : row) sample = words.number<std::uint32_t>("a sample");
  } else {
    const std::string text = file.read(pnm.binary_row_bytes());
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (pnm.bitmap()) {
        row[i] = (bytes[i / 8] << i % 8 & 0x80) == 0;
      } else {
        row[i] = pnm.maximum > 255 ? bytes[2 * i] << 8 | bytes[2 * i + 1] : bytes[i];
      }
    }
  }
  if (std::int64_t{std::ranges::max(row)} > pnm.maximum) {
    throw InputError("a sample is above the maximum of {} that the header declares", pnm.maximum);
  }
}

}  // namespace

LoadedImage decode_pnm(InputFile& file, const ReadOptions& options) {
  Words words(file);
  // A byte-order mark may come before the signature.
  Pnm pnm{.kind = words.word().back(), .size = words.size()};
  if (!pnm.bitmap()) pnm.maximum = words.number<int>("the maximum value");
  if (pnm.maximum < 1 || pnm.maximum > 65535) {
    throw InputError("the maximum value is {}, and must be from 1 to 65535", pnm.maximum);
  }
  if (pnm.ascii()) {
    const int least_bytes_a_sample = pnm.bitmap() ? 1 : 2;
    file.require(pnm.size.pixels() * pnm.samples() * least_bytes_a_sample - 1);
    words.require_samples(pnm.size.pixels() * pnm.samples(), pnm.bitmap());
  } else {
    words.end_header(pnm.binary_row_bytes() * pnm.size.height);
  }

  Canvas canvas(pnm.size, options.as_bytes);
  const StoredPixel format{StoredType::u32, pnm.samples(), static_cast<float>(pnm.maximum)};
  std::vector<std::uint32_t> row(pnm.size.width * pnm.samples());
  for (int y = 0; y < pnm.size.height; ++y) {
    report_progress(options, y, pnm.size.height);
    read_row(file, words, pnm, row);
    canvas.paint({{0, y}, {pnm.size.width, 1}}, row.data(), format);
  }
  LoadedImage image{canvas.finish()};
  if (pnm.ascii() && words.ended_with_file() && std::int64_t{row.back()} * 10 <= pnm.maximum) {
    image.notes.emplace_back("No line end follows the last sample, so it may have lost digits.");
  }
  return image;
}

LoadedImage decode_pfm(InputFile& file, const ReadOptions& options) {
  Words words(file);
  StoredPixel format{StoredType::f32, words.word() == "PF" ? 3 : 1};
  const Size size = words.size();
  const auto scale = words.number<double>("the scale");
  if (scale == 0 || !std::isfinite(scale)) throw InputError("the scale gives no byte order");
  format.order = scale < 0 ? std::endian::little : std::endian::big;
  words.end_header(size.pixels() * format.bytes());
  // Stray bytes may as well be before the floats as after, and would then scramble all of them.
  if (file.remaining() % 4 != 0 && file.peek(1).find_first_of(" \r\n") == 0) {
    throw InputError("the PFM header has extra space after its scale");
  }

  Canvas canvas(size, options.as_bytes, Orientation::bottom_left);
  read_raster(file, canvas, format, false, options);
  LoadedImage image{.pixels = canvas.finish(), .scene_linear = true};
  if (std::abs(scale) != 1) {
    image.notes.push_back(formatted("The header's scale of {} was not applied.", std::abs(scale)));
  }
  return image;
}

}  // namespace lumascope
