#pragma once

#include <ImfForward.h>

#include <string>
#include <vector>

namespace lumascope {

/// The channels of an OpenEXR file that make the picture.
struct ExrChannels {
  int part = 0;
  std::string layer;
  /// One for gray or three for RGB. A colour that the file lacks reads as zero.
  std::vector<std::string> names;
  bool chroma = false;  ///< `names` is Y, and RY and BY go with it.
  std::vector<std::string> notes;
};

/// Throws InputError if nothing in the file is a picture.
ExrChannels choose_channels(const Imf::MultiPartInputFile& file);

}  // namespace lumascope
