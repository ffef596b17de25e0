#include "operations/result_writer.hpp"

#include "image/samples.hpp"
#include "operations/input_picture.hpp"
#include "os/parallel.hpp"

namespace lumascope::operations {
namespace {

std::uint32_t bits_for(double stored, SampleType type) {
  if (!is_integer(type)) return nearest_bits(static_cast<float>(stored), type);
  if (std::isnan(stored)) return 0;
  const bool is_signed = type == SampleType::i32;
  return static_cast<std::int32_t>(std::clamp<double>(std::floor(stored + 0.5),
                                                      is_signed ? INT32_MIN : 0,
                                                      is_signed ? INT32_MAX : full_scale(type)));
}

/// By how many levels a result may come to differ, once it is rounded.
double leeway_in_levels(double value, double leeway) {
  const double level = std::floor(value + 0.5);
  return std::max(std::floor(value + leeway + 0.5) - level,
                  level - std::floor(value - leeway + 0.5));
}

void store_leeway(RightResult& result, Point at, double leeway) {
  // Beside a NaN or an Inf it has no measure, and must not let everything pass.
  const auto rounded = static_cast<float>(leeway);
  *result.leeway.span().as<float, 1>().at(at) = std::isfinite(rounded) ? rounded : 0;
}

void store_colour(RightResult& result, Point at, Estimate colour) {
  const PixelFormat format = result.pixels.view().format;
  if (format.is_blue_first()) std::swap(colour.channels[0], colour.channels[2]);
  PixelBits bits{};
  double leeway = is_integer(format.type) ? 0 : colour.leeway;
  for (int c = 0; c < format.channels(); ++c) {
    bits[c] = bits_for(colour.channels[c], format.type);
    if (is_integer(format.type))
      leeway = std::max(leeway, leeway_in_levels(colour.channels[c], colour.leeway));
  }
  store_pixel(result.pixels.span(), at, bits);
  store_leeway(result, at, leeway);
}

/// Makes the picture on all cores, `height` rows at a time, and hands those to `write`.
void for_each_strip(Size size, int height, std::optional<int> only_strip, const RowMaker& make_row,
                    const std::function<void(int top, std::span<EstimateRow> rows)>& write) {
  const auto make_strips = [&](std::int64_t begin, std::int64_t end) {
    RowMaker make_next{make_row};
    for (int top = begin * height; top < end * height; top += height) {
      std::vector<EstimateRow> rows(height);
      for (int dy = 0; dy < height; ++dy) {
        rows[dy].resize(size.width);
        make_next(top + dy, rows[dy]);
      }
      write(top, rows);
    }
  };
  if (only_strip) return make_strips(*only_strip, *only_strip + 1);
  parallel_for(size.height / height, row_grain(size.width), make_strips);
}

void write_plain(const Request& request, const RowMaker& make_row, RightResult& result) {
  const Levels levels(request);
  const Size size = result.pixels.size();
  const double white = full_scale(request.input().format.type);
  const bool is_opaque = request.chose("alpha_channel", "opaque");
  const bool saturates = request.chose("saturate", "yes");
  const double highest =
      request.chose("values", "stored") ? white : full_scale(request.job().output().format.type);
  for_each_strip(size, 1, request.only_row(), make_row, [&](int y, std::span<EstimateRow> rows) {
    for (int x = 0; x < size.width; ++x) {
      if (is_opaque) rows[0][x].channels[Estimate::kAlpha] = white;
      Estimate colour = levels.to_output(rows[0][x]);
      if (saturates) {
        for (double& value : colour.channels) value = std::clamp(value, 0.0, highest);
      }
      store_colour(result, {x, y}, colour);
    }
  });
}

void write_yuv(const Request& request, const RowMaker& make_row, RightResult& result) {
  const Encoding encoding = as_chosen(request.job().formats().output_encoding, request);
  const YuvCoding coding(encoding);
  const Size size = request.job().out_size();
  const Size cell = encoding.cell();
  const double white = full_scale(request.input().format.type);
  // The pixels of a cell that its chroma is the mean of.
  const Size sampled = request.chose("subsampling", "first")  ? Size{1, 1}
                       : request.chose("subsampling", "left") ? Size{1, cell.height}
                                                              : cell;
  const bool is_v_first = request.chose("chroma_order", "vu");
  const auto yuv_of = [&](const Estimate& colour) {
    const auto [red, green, blue, alpha] = colour.channels;
    return coding.to_yuv({red / white, green / white, blue / white});
  };
  const auto store = [&](Point pixel, int channel, double value) {
    const Point place = yuv_places(encoding.packing, size, pixel)[channel];
    store_pixel(result.pixels.span(), place,
                {static_cast<std::uint32_t>(coding.nearest_level(value))});
    // The tolerance is one stored value, and a level of P010 is 64 of them.
    store_leeway(result, place, coding.step() - 1);
  };
  for_each_strip(
      size, cell.height, std::nullopt, make_row, [&](int top, std::span<EstimateRow> rows) {
        for (int dy = 0; dy < cell.height; ++dy) {
          for (int x = 0; x < size.width; ++x) store({x, top + dy}, 0, yuv_of(rows[dy][x])[0]);
        }
        for (int x = 0; x < size.width; x += cell.width) {
          Estimate mean;
          for (int i = 0; i < sampled.pixels(); ++i)
            mean.add(1.0 / sampled.pixels(), rows[i / sampled.width][x + i % sampled.width]);
          for (const int channel : {1, 2})
            store({x, top}, is_v_first ? 3 - channel : channel, yuv_of(mean)[channel]);
        }
      });
}

}  // namespace

Levels::Levels(const Request& request) {
  const SampleType in = request.input().format.type;
  const SampleType out = request.job().output().format.type;
  const bool keeps_values =
      request.chose("values", "stored") || in == SampleType::i32 || out == SampleType::i32;
  const std::optional<double> scale = request.number("scale");
  const double offset = request.number("offset").value_or(0);
  const auto mean = request.by_channel(kMeanNames);
  const auto deviation = request.by_channel(kStdNames);
  // A scale or an offset goes from stored values straight to stored values, as a kernel's does.
  const double before = keeps_values ? 1 : 1.0 / full_scale(in);
  const double after = keeps_values ? 1 : full_scale(out);
  for (int c = 0; c < 4; ++c) {
    const double divisor = deviation[c].value_or(1);
    if (divisor == 0) request.refuse("cannot divide by a std of 0");
    const bool is_colour = c != Estimate::kAlpha;
    gain_[c] = (scale && is_colour ? *scale : before * after) / divisor;
    offset_[c] = ((is_colour ? offset : 0) - mean[c].value_or(0) * (scale ? 1 : after)) / divisor;
    if (is_colour) largest_gain_ = std::max(largest_gain_, std::abs(gain_[c]));
    offset_error_ = std::max(offset_error_, kFloatRounding * std::abs(offset_[c]));
  }
}

Estimate Levels::to_output(const Estimate& colour) const {
  Estimate result{.leeway = colour.leeway * largest_gain_ + offset_error_};
  for (int c = 0; c < 4; ++c) result.channels[c] = colour.channels[c] * gain_[c] + offset_[c];
  return result;
}

Estimate Levels::from_output(const Estimate& result) const {
  Estimate colour;
  for (int c = 0; c < 4; ++c) colour.channels[c] = (result.channels[c] - offset_[c]) / gain_[c];
  return colour;
}

RightResult write_result(const Request& request, const RowMaker& make_row) {
  const auto [size, format] = request.job().output();
  const Encoding encoding = request.job().formats().output_encoding;
  if (encoding.is_bayer() || (encoding.is_yuv() && request.choice("subsampling").empty()))
    request.refuse(formatted("does not make {}", to_string(format, encoding)));
  RightResult result{{size, format}, {size, kGrayFloat}};
  (encoding.is_yuv() ? write_yuv : write_plain)(request, make_row, result);
  return result;
}

}  // namespace lumascope::operations
