#pragma once

#include <cstdint>

#include "core/view.hpp"
#include "io/output_file.hpp"

namespace lumascope {

template <int Channels>
using ByteView = View<const std::uint8_t, Channels>;

void encode_exr(OutputFile& file, GrayView gray);
void encode_npy(OutputFile& file, GrayView gray);
void encode_pfm(OutputFile& file, GrayView gray);

void encode_jpeg(OutputFile& file, ByteView<1> gray);
void encode_png(OutputFile& file, ByteView<1> gray);
void encode_png(OutputFile& file, ByteView<3> rgb);

}  // namespace lumascope
