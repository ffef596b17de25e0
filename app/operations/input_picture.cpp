#include "operations/input_picture.hpp"

#include "image/samples.hpp"

namespace lumascope::operations {

Encoding as_chosen(Encoding encoding, const Request& request) {
  for (const auto& [name, matrix] : kYuvMatrices) {
    if (request.chose("matrix", name)) encoding.matrix = matrix;
  }
  if (request.chose("range", "full")) encoding.is_full_range = true;
  if (request.chose("range", "limited")) encoding.is_full_range = false;
  return encoding;
}

InputPicture::InputPicture(const Request& request)
    : InputPicture(request, request.job().output().format.order == ChannelOrder::gray &&
                                request.job().formats().output_encoding.is_plain()) {}

InputPicture::InputPicture(const Request& request, bool as_gray)
    : pixels_(request.input()),
      encoding_(as_chosen(request.job().formats().input_encoding, request)),
      coding_(encoding_),
      size_(request.job().source().size),
      white_(full_scale(pixels_.format.type)),
      rounding_(request.chose("intermediate", "rounded") && is_integer(pixels_.format.type)),
      blends_chroma_(request.chose("chroma", "linear")),
      is_v_first_(request.chose("chroma_order", "vu")) {
  const Formats formats = request.job().formats();
  if (encoding_.is_bayer() || (encoding_.is_yuv() && request.choice("matrix").empty())) {
    request.refuse(formatted("does not take {}", to_string(formats.input, formats.input_encoding)));
  }
  if (as_gray && (encoding_.is_yuv() || pixels_.format.order != ChannelOrder::gray)) {
    const std::string_view name = request.choice("luma");
    gray_weights_ = parse_weights(name.empty() ? "bt601" : name);
  }
  // From YUV to YUV, colours that RGB cannot hold go through as they are.
  const bool clamps = encoding_.is_yuv() && formats.output_encoding.is_plain();
  clamps_before_ = clamps && request.chose("clip", "before");
  clamps_after_ = clamps && request.chose("clip", "after");
}

Estimate InputPicture::at(Point pixel) const {
  if (encoding_.is_yuv()) return decoded(pixel);
  const PixelFormat format = pixels_.format;
  const PixelBits bits = load_pixel(pixels_, pixel);
  Estimate colour = Estimate::all(exact_value(bits[0], format.type));
  colour.channels[Estimate::kAlpha] = white_;
  for (int c = 1; c < format.channels(); ++c)
    colour.channels[c] = exact_value(bits[c], format.type);
  auto& [red, green, blue, alpha] = colour.channels;
  if (format.is_blue_first()) std::swap(red, blue);
  if (format.type != SampleType::i32)
    colour.leeway = kFloatRounding * std::max({std::abs(red), std::abs(green), std::abs(blue)});
  if (gray_weights_) {
    red = green = blue =
        gray_weights_->red * red + gray_weights_->green * green + gray_weights_->blue * blue;
    colour.leeway += rounding_;
  }
  return colour;
}

double InputPicture::sample(Point pixel, int channel) const {
  const Point place = yuv_places(encoding_.packing, size_,
                                 pixel)[is_v_first_ && channel > 0 ? 3 - channel : channel];
  return load_pixel(pixels_, place)[0];
}

double InputPicture::chroma(Point pixel, int channel) const {
  if (!blends_chroma_) return sample(pixel, channel);
  // A sample lies in the middle of its cell, so a pixel is a quarter of the way to the next one.
  const auto beside = [](int at, int length) {
    return std::clamp(at % 2 == 0 ? at - 1 : at + 1, 0, length - 1);
  };
  const auto along_row = [&](int y) {
    return 0.75 * sample({pixel.x, y}, channel) +
           0.25 * sample({beside(pixel.x, size_.width), y}, channel);
  };
  if (encoding_.cell().height == 1) return along_row(pixel.y);
  return 0.75 * along_row(pixel.y) + 0.25 * along_row(beside(pixel.y, size_.height));
}

Estimate InputPicture::decoded(Point pixel) const {
  // Books give the coefficients to three decimals, such as 1.164 and 2.018, and kernels use those.
  constexpr double kCoefficientError = 0.001;
  const double neutral = coding_.neutral();
  const double luma = sample(pixel, 0);
  const double u = gray_weights_ ? neutral : chroma(pixel, 1);
  const double v = gray_weights_ ? neutral : chroma(pixel, 2);
  const auto colour_of = [&](const YuvCoding::Triple& yuv) {
    const auto [red, green, blue] = coding_.to_rgb(yuv);
    const Estimate colour{{red * white_, green * white_, blue * white_, white_}};
    return clamps_before_ ? clamped(colour) : colour;
  };
  const YuvCoding::Triple yuv{luma, u, v};
  Estimate colour = colour_of(yuv);
  colour.leeway =
      kCoefficientError * (luma + std::abs(u - neutral) + std::abs(v - neutral)) + rounding_;
  // Many kernels clamp a sample to its range first, as OpenCV's max(Y - 16, 0) does, and many do
  // not.
  for (int channel = 0; channel < 3; ++channel) {
    YuvCoding::Triple legal = yuv;
    const YuvCoding::Limits range = coding_.range_of(channel);
    legal[channel] = std::clamp(yuv[channel], range.low, range.high);
    if (legal == yuv) continue;
    const Estimate other = colour_of(legal);
    double change = 0;
    for (int c = 0; c < 3; ++c)
      change = std::max(change, std::abs(other.channels[c] - colour.channels[c]));
    colour.leeway += change;
  }
  return colour;
}

Estimate InputPicture::clamped(Estimate colour) const {
  for (double& value : colour.channels) value = std::clamp(value, 0.0, white_);
  return colour;
}

void InputPicture::finish_blend(Estimate& blend) const {
  blend.leeway += rounding_;
  if (clamps_after_) blend = clamped(blend);
}

}  // namespace lumascope::operations
