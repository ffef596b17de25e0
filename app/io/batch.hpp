#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "image/packed_image.hpp"
#include "io/finish.hpp"
#include "io/read.hpp"

namespace lumascope {

/// One file to convert, and where its result goes.
struct Conversion {
  std::filesystem::path input;
  std::filesystem::path output;
};

/// Decides where each input goes, before any work. `output` is a file for one input and a folder
/// for several; `format` is the extension of files made in a folder, "png" if not given.
/// Throws InputError if two inputs would share an output or an output is one of the inputs.
std::vector<Conversion> plan_conversions(const std::vector<std::filesystem::path>& inputs,
                                         const std::filesystem::path& output,
                                         const std::optional<std::string>& format);

/// Throws InputError if a format is given, and the file's extension is another.
void require_named_as(const std::filesystem::path& output,
                      const std::optional<std::string>& format);

/// What came of one.
struct ConversionResult {
  Conversion conversion;
  std::vector<std::string> notes;  ///< Whole lines, each naming its file.
  std::optional<Error> error;      ///< One line naming file and cause, if it failed.
};

/// What a kernel made of one file's pixels.
struct KernelResult {
  PackedImage pixels;
  bool is_wrong = false;  ///< Then it is saved only if that replaces nothing.
  double white = 1;       ///< These two are as in Carried.
  double gain = 1;
  PackedImage moved_alpha;  ///< If there is one, it replaces the source's.
};

/// Takes a file's pixels, which it may use up, to their result. The alpha is null unless the result
/// is to have it.
using ConvertOne =
    std::function<KernelResult(PackedImage pixels, PixelView alpha, const Conversion&)>;

/// The kernel crashed or hung on one image, or cannot take it, and may yet convert the others.
struct FailedOnImage : Error {
  explicit FailedOnImage(const Error& error) : Error(error) {}
};

/// What becomes of a file's alpha on its way through a kernel.
enum class SourceAlpha {
  carried,          ///< It goes round the kernel, and into the result.
  given_to_kernel,  ///< The kernel reads it, and answers for it.
  blended_first,    ///< It has no place in the result, so the kernel gets the image on white.
  dropped,          ///< The result is no picture.
};

/// What a kernel is to be given.
struct KernelInput {
  Formats formats;
  SourceAlpha alpha = SourceAlpha::carried;
};

/// The image keeps its `alpha` only if the result is to have that.
LoadedImage read_for_kernel(const std::filesystem::path& file, ReadOptions options,
                            const KernelInput& kernel);

/// Writes a result, with the notes on what that loses. `source` need not have its pixels any more.
ConversionResult save_result(const Conversion& conversion, const KernelResult& result,
                             const LoadedImage& source, SampleType kernel_input);

/// Reads, converts and writes each file, overlapping the three in bounded memory.
/// `convert_one` and `done` are called on the calling thread, in the order of the plan. A file that
/// cannot be read or written, or for which `convert_one` throws CapacityError or FailedOnImage, is
/// reported to `done` and the rest go on; any other exception ends the batch.
void convert_files(const std::vector<Conversion>& plan, ReadOptions options,
                   const KernelInput& kernel, const ConvertOne& convert_one,
                   const std::function<void(const ConversionResult&)>& done);

}  // namespace lumascope
