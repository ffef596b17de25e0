#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/size.hpp"

/// Files built byte by byte from their specifications, for the tests and as seeds for the fuzzer.
namespace lumascope::fixtures {

std::string bytes(const std::vector<int>& values);

template <class T>
std::string raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// An EXIF block without its signature.
std::string exif(int orientation);

std::string png_chunk(const std::string& type, const std::string& data);
/// Each of `rows` starts with its filter. `chunks` go before the pixels.
std::string png(Size size, int depth, int colour_type, const std::string& rows,
                const std::string& chunks = "");

/// `table` is all between the 40-byte header and the rows: masks, a palette or a gap.
std::string bmp(Size size, int depth, const std::string& rows, const std::string& table = "",
                int compression = 0);

std::string tga(Size size, int type, int depth, int descriptor, const std::string& data);

/// `indices` are 0 to 3: black, red, green and blue.
std::string gif_frame(Size size, const std::vector<int>& indices);
std::string gif(Size size, const std::string& blocks);

std::string hdr(const std::string& axes, const std::string& data,
                const std::string& signature = "RADIANCE");

std::string npy(const std::string& dtype, const std::string& shape, const std::string& data,
                bool fortran = false, int version = 1);

/// A ZIP archive of these members, not compressed.
std::string npz(const std::map<std::string, std::string>& members);

std::string qoi(Size size, const std::string& codes);

/// A small valid file of each kind above and of Netpbm, by name.
std::map<std::string, std::string> one_of_each();

}  // namespace lumascope::fixtures
