#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "io/encode/encoders.hpp"
#include "io/exr_threads.hpp"

namespace lumascope {

void encode_exr(OutputFile& file, GrayView gray) try {
  start_exr_threads();
  // In memory first: OpenEXR finishes a file in a destructor, which would hide a full disk.
  Imf::StdOSStream memory;
  {
    Imf::Header header(gray.size.width, gray.size.height);
    header.compression() = Imf::ZIP_COMPRESSION;
    header.channels().insert("Y", Imf::Channel(Imf::FLOAT));
    Imf::FrameBuffer buffer;
    buffer.insert("Y", Imf::Slice::Make(Imf::FLOAT, gray.data, header.dataWindow(), sizeof(float),
                                        gray.pitch));
    Imf::OutputFile exr(memory, header);
    exr.setFrameBuffer(buffer);
    constexpr int kBandRows = 256;
    for (int y = 0; y < gray.size.height; y += kBandRows) {
      throw_if_interrupted();
      exr.writePixels(std::min(kBandRows, gray.size.height - y));
    }
  }
  file.write(memory.str());
} catch (const Iex::BaseExc& error) {
  throw InputError("cannot write the OpenEXR file: {}", error.what());
}

}  // namespace lumascope
