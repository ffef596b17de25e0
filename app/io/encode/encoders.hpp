#pragma once

#include <cstdint>
#include <functional>

#include "core/pixels.hpp"
#include "io/output_file.hpp"

namespace lumascope {

template <int Channels>
using ByteView = View<const std::uint8_t, Channels>;
/// Takes an encoder's output, piece by piece.
using ByteSink = std::function<void(std::string_view)>;

void encode_exr(OutputFile& file, GrayView gray);
void encode_pfm(OutputFile& file, GrayView gray);

// These keep the samples as they are, which must not be bfloat16.
void encode_npy(OutputFile& file, PixelView gray);
void encode_tiff(OutputFile& file, PixelView gray);

void encode_png(OutputFile& file, View<const std::uint16_t, 1> gray);
void encode_jpeg(OutputFile& file, ByteView<1> gray);
void encode_png(OutputFile& file, ByteView<1> gray);
void encode_png(OutputFile& file, ByteView<3> rgb);

}  // namespace lumascope
