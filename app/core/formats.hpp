#pragma once

#include <string>
#include <string_view>

#include "lumascope/pixel_format.hpp"

namespace lumascope {

// The formats that pictures are loaded and shown in.
inline constexpr PixelFormat kRgbFloat{ChannelOrder::rgb, SampleType::f32};
inline constexpr PixelFormat kGrayFloat{ChannelOrder::gray, SampleType::f32};

/// What a kernel reads and what it writes.
struct Formats {
  PixelFormat input{ChannelOrder::rgb, SampleType::f32};
  PixelFormat output{ChannelOrder::gray, SampleType::f32};

  /// `colour` in, and gray of the same type out.
  static constexpr Formats from(PixelFormat colour) {
    return {colour, {ChannelOrder::gray, colour.type}};
  }

  constexpr int bytes_per_pixel() const { return input.pixel_bytes() + output.pixel_bytes(); }
  /// Whether these are the formats that pictures are shown in, so that nothing needs converting.
  constexpr bool are_shown_formats() const { return *this == Formats{}; }
  constexpr bool has_integers() const { return is_integer(input.type) || is_integer(output.type); }

  bool operator==(const Formats&) const = default;
};

/// Reads "IN" or "IN:OUT", as --pixels takes them. Throws InputError that shows the grammar.
Formats parse_formats(std::string_view text);

/// "bgr8", "rgb16f-planar".
std::string to_string(PixelFormat format);
/// The shortest text that parse_formats() reads as these.
std::string to_string(const Formats& formats);

/// What one sample is called in a sentence: "float", "byte".
const char* sample_noun(SampleType type);

}  // namespace lumascope
