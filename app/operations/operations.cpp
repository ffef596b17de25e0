#include "operations/operations.hpp"

#include "operations/filters.hpp"
#include "operations/histogram.hpp"
#include "operations/input_picture.hpp"
#include "operations/resize.hpp"
#include "operations/result_writer.hpp"

namespace lumascope {
namespace {

using namespace operations;

/// Each pixel by itself. All that changes it happens as it is read and written.
RightResult convert_pixels(const Request& request) {
  const InputPicture picture(request);
  request.require_out_size(picture.size(), "width,height");
  return write_result(request, [&](int y, EstimateRow& row) {
    for (int x = 0; x < std::ssize(row); ++x) row[x] = picture.at({x, y});
  });
}

RightResult convert_yuv(const Request& request) {
  const Formats formats = request.job().formats();
  if (!formats.input_encoding.is_yuv() && !formats.output_encoding.is_yuv()) {
    request.refuse(
        formatted("needs YUV on one side, as in --pixels nv12:rgb8 or i420:rgb8, and has {}:{}",
                  to_string(formats.input, formats.input_encoding),
                  to_string(formats.output, formats.output_encoding)));
  }
  return convert_pixels(request);
}

RightResult transpose(const Request& request) {
  const InputPicture picture(request);
  request.require_out_size({picture.size().height, picture.size().width}, "height,width");
  return write_result(request, [&](int y, EstimateRow& row) {
    for (int x = 0; x < std::ssize(row); ++x) row[x] = picture.at({y, x});
  });
}

using Options = std::vector<Option>;
using Names = std::vector<std::string_view>;

template <class List, class... More>
List joined(List list, const More&... more) {
  (list.insert(list.end(), std::begin(more), std::end(more)), ...);
  return list;
}

const Option kLuma{"luma", {"bt601", "bt709", "average", "textbook", "luminosity"}};
const Option kValues{"values", {"unit", "stored"}};
const Option kIntermediate{"intermediate", {"exact", "rounded"}};
const Option kSaturate{"saturate", {"no", "yes"}};
const Option kFilteredAlpha{"alpha_channel", {"filtered", "copied", "opaque"}};

const Options kWindowOptions{
    {"border",
     {"clamp", "zero", "mirror", "reflect", "wrap", "inside", "constant", "keep", "blank"}},
    kValues,
    kLuma,
    kIntermediate};
const Options kBlurOptions = joined(kWindowOptions, Options{kFilteredAlpha});

/// Of every operation that reads YUV.
const Options kColourOptions{{"matrix", {"format", "bt601", "bt709", "bt2020"}},
                             {"range", {"format", "limited", "full"}},
                             {"chroma", {"nearest", "linear"}},
                             {"chroma_order", {"uv", "vu"}},
                             {"alpha_channel", {"copied", "opaque"}},
                             kValues,
                             kIntermediate};
const Option kClip{"clip", {"before", "never"}};
const Options kResamplingOptions =
    joined(Options{{"interpolation", {"linear", "nearest", "round", "cubic", "area"}},
                   {"alignment", {"centres", "origin", "corners"}},
                   {"ties", {"up", "down", "even"}},
                   {"clip", {"before", "after", "never"}},
                   {"fraction", {"float", "texture"}},
                   kLuma},
           kColourOptions);

const Names kRadiusNames = joined(Names{"radius"}, kSideNames, kPadNames);
const Names kGainNames{"scale", "offset"};
const Names kNormalNames = joined(Names{}, kMeanNames, kStdNames);

const Operation kOperations[] = {
    {"box", kBlurOptions, kRadiusNames, box_blur},
    {"gaussian", kBlurOptions, joined(Names{"sigma"}, kRadiusNames), gaussian_blur},
    {"convolve",
     joined(Options{{"layout", {"grid", "separable", "row", "column"}},
                    {"orientation", {"given", "flipped", "transposed"}},
                    {"divide", {"none", "sum"}},
                    {"sign", {"kept", "dropped"}},
                    kSaturate},
            kBlurOptions),
     joined(Names{"divisor"}, kFilterNames, kGainNames, kPadNames), convolve},
    {"sobel",
     joined(Options{{"magnitude", {"root", "sum", "mean", "largest", "x", "y", "abs_x", "abs_y"}},
                    {"stencil", {"sobel", "scharr", "prewitt"}},
                    {"alpha_channel", {"opaque", "copied", "filtered"}},
                    kSaturate},
            kWindowOptions),
     joined(Names{"threshold"}, kGainNames, kPadNames), sobel},
    {"median", kBlurOptions, kRadiusNames, median},
    {"resize",
     joined(Options{{"border", {"clamp", "zero", "mirror", "reflect", "wrap"}}},
            kResamplingOptions),
     kNormalNames, resize},
    {"letterbox",
     joined(Options{{"placement", {"centre", "top_left"}},
                    {"fit", {"round", "even", "floor", "cast", "exact"}},
                    {"ratio", {"each", "common"}},
                    {"border", {"clamp", "constant"}},
                    {"padded", {"before", "after"}}},
            kResamplingOptions),
     joined(kNormalNames, kPadNames), letterbox},
    {"normalise", joined(kColourOptions, Options{kClip, kLuma}), joined(kNormalNames, kGainNames),
     convert_pixels},
    {"transpose", {kValues}, {}, transpose},
    {"histogram",
     {{"counts", {"luma", "samples", "each_channel"}},
      {"binning", {"even", "truncated", "rounded"}},
      {"outliers", {"clamped", "dropped"}},
      kLuma},
     joined(Names{"low", "high"}, kBinNames),
     histogram},
    {"yuv",
     joined(kColourOptions, Options{kClip, {"subsampling", {"mean", "first", "left"}}}),
     {},
     convert_yuv}};

}  // namespace

const Operation* find_operation(std::string_view name) {
  const Operation* found = std::ranges::find(kOperations, name, &Operation::name);
  return found == std::end(kOperations) ? nullptr : found;
}

std::string operation_names() {
  return list_names(kOperations);
}

LaunchFlags terms_of(const Operation& operation, const Arguments& arguments) {
  LaunchFlags terms;
  if (operation.name == "transpose") terms.out_size = OutSize::parse("height,width");
  if (operation.name == "yuv") terms.formats = parse_formats("nv12:rgb8");
  if (operation.name == "histogram") {
    const auto* named =
        std::ranges::find_if(kBinNames, [&](auto name) { return arguments.contains(name); });
    const auto counts = arguments.find("counts");
    const bool has_several = counts != arguments.end() && counts->second.text == "each_channel";
    terms.out_size = {Formula(named == std::end(kBinNames) ? "256" : *named),
                      Formula(has_several ? "channels" : "1")};
    terms.formats = parse_formats("gray8:gray32");
  }
  return terms;
}

RightResult apply(const Operation& operation, const Job& job, PixelView input,
                  std::optional<int> only_row) {
  return operation.compute(operations::Request(operation, job, input, only_row));
}

}  // namespace lumascope
