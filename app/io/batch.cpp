#include "io/batch.hpp"

#include <atomic>
#include <future>

#include "core/error.hpp"
#include "core/text.hpp"
#include "image/samples.hpp"
#include "io/message.hpp"
#include "io/replace.hpp"
#include "io/write.hpp"
#include "os/interrupt.hpp"
#include "os/parallel.hpp"

namespace lumascope {
namespace {

/// A file on its way through the three stages.
struct FileInFlight {
  ConversionResult result;
  SampleType kernel_input = SampleType::f32;
  LoadedImage input;
  KernelResult converted;
};

/// How many pixels have a sample that no integer can stand for.
std::int64_t count_outside_unit_range(PixelView image) {
  if (image.format.type != SampleType::f32) return 0;
  const auto fits = [](float sample) { return sample >= 0 && sample <= 1; };
  std::atomic<std::int64_t> count = 0;
  for_each_row(image.size, [&](int y) {
    int fitted = 0;
    for (int x = 0; x < image.size.width; ++x) {
      const auto* rgb = reinterpret_cast<const float*>(image.at({x, y}));
      fitted += std::all_of(rgb, rgb + 3, fits) ? 1 : 0;
    }
    count += image.size.width - fitted;
  });
  return count;
}

FileInFlight read_stage(const Conversion& conversion, const ReadOptions& options,
                        const KernelInput& kernel) {
  const SampleType kernel_input = kernel.formats.input.type;
  FileInFlight file{{conversion}, kernel_input};
  try {
    file.input = read_for_kernel(conversion.input, options, kernel);
    if (const std::int64_t clipped =
            is_integer(kernel_input) ? count_outside_unit_range(file.input.pixels.view()) : 0) {
      file.input.notes.push_back(formatted(
          "Clipped {} outside 0 to 1 on the way into integers; --pixels rgb32f keeps every value.",
          counted(clipped, "pixel")));
    }
    for (const std::string& note : file.input.notes) {
      file.result.notes.push_back(about_file(conversion.input, note));
    }
  } catch (const InputError& error) {
    file.result.error = error;
  }
  return file;
}

void convert_stage(FileInFlight& file, const ConvertOne& convert_one) {
  if (file.result.error) return;
  const auto fail = [&](ErrorCode code, std::string_view cause) {
    file.result.error.emplace(code, about_file(file.result.conversion.input, cause));
  };
  try {
    // The input is freed here, before the encoder needs room.
    file.converted =
        convert_one(std::move(file.input.pixels), file.input.alpha.view(), file.result.conversion);
    if (file.converted.moved_alpha.view().data != nullptr)
      file.input.alpha = std::move(file.converted.moved_alpha);
  } catch (const CapacityError& error) {
    fail(error.code(), error.what());
  } catch (const FailedOnImage& error) {
    fail(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    fail(ErrorCode::no_room, kOutOfMemory);
  }
}

/// What the output file loses of the input, and how to keep it. `types` are all that a sample goes
/// through, the file's last.
Sentences losses_of(const LoadedImage& source, const Written& written,
                    std::array<SampleType, 3> types) {
  Sentences losses;
  if (written.is_blended)
    losses.emplace_back("The result was blended onto white; png, tif and exr keep its alpha.");
  // A bfloat16 has eight significant bits too.
  const bool goes_through_8_bits = std::ranges::any_of(
      types, [](SampleType type) { return type == SampleType::u8 || type == SampleType::bf16; });
  if (source.scene_linear && is_integer(written.type)) {
    losses.emplace_back(
        "The input is linear light, which looks darker in this format than in the viewer; .exr "
        "keeps it.");
  } else if (source.depth > 8 && goes_through_8_bits) {
    losses.push_back(formatted(
        "The input's {}-bit samples became 8-bit; --pixels rgb16 keeps 16 bits in a png or tif.",
        source.depth));
  }
  return losses;
}

ConversionResult write_stage(FileInFlight file) {
  if (file.result.error) return file.result;
  ConversionResult result =
      save_result(file.result.conversion, file.converted, file.input, file.kernel_input);
  result.notes.insert(result.notes.begin(), file.result.notes.begin(), file.result.notes.end());
  return result;
}

}  // namespace

LoadedImage read_for_kernel(const std::filesystem::path& file, ReadOptions options,
                            const KernelInput& kernel) {
  using enum SourceAlpha;
  options.as_bytes = kernel.formats.input.type == SampleType::u8;
  options.keeps_alpha = kernel.alpha != dropped;
  LoadedImage image = read_image(file, options);
  if (image.alpha.view().data == nullptr || kernel.alpha == carried) return image;
  if (kernel.alpha == given_to_kernel) {
    image.pixels = with_alpha(image);
    if (!kernel.formats.output.has_alpha()) image.alpha = {};
  } else {
    image.pixels = finish_result(image.pixels.view(), {image.alpha.view(), image.is_premultiplied},
                                 1, AlphaUse::blended_onto_white);
    image.alpha = {};
    image.is_premultiplied = false;
    image.notes.emplace_back(
        "It was blended onto white first. Only a kernel with four channels in and out can keep its "
        "alpha here.");
  }
  return image;
}

ConversionResult save_result(const Conversion& conversion, const KernelResult& result,
                             const LoadedImage& source, SampleType kernel_input) {
  const std::filesystem::path& output = conversion.output;
  const PixelFormat format = result.pixels.view().format;
  ConversionResult saved{conversion};
  if (result.is_wrong && has_content(output)) {
    saved.error =
        KernelError("{}", about_file(output, "kept as it was, since the new result is wrong"));
    return saved;
  }
  try {
    const Written written = write_result(output, result.pixels.view(),
                                         {source.alpha.view(), source.is_premultiplied,
                                          source.depth, source.tone, result.white, result.gain});
    Sentences notes = losses_of(source, written, {kernel_input, format.type, written.type});
    if (written.clipped > 0) {
      notes.insert(notes.begin(),
                   formatted("Clipped {} outside 0 to 1; npy, pfm, tif and exr keep every value.",
                             counted_samples(written.clipped, format)));
    }
    if (result.is_wrong) notes.emplace_back("The wrong result is saved all the same.");
    for (const std::string& note : notes) saved.notes.push_back(about_file(output, note));
  } catch (const InputError& error) {
    saved.error = error;
  }
  return saved;
}

void convert_files(const std::vector<Conversion>& plan, ReadOptions options,
                   const KernelInput& kernel, const ConvertOne& convert_one,
                   const std::function<void(const ConversionResult&)>& done) {
  if (plan.empty()) return;
  for (const Conversion& conversion : plan) {
    const std::filesystem::path folder = conversion.output.parent_path();
    if (!folder.empty()) naming_file(folder, [&] { std::filesystem::create_directories(folder); });
  }

  std::atomic<bool> abandoned = false;
  options.progress = [&](float) {
    if (abandoned) throw Interrupted{};
  };
  const auto start_reading = [&](const Conversion& conversion) {
    return std::async(std::launch::async, read_stage, conversion, options, kernel);
  };
  // One file is read ahead and one written behind, which is what bounds the memory.
  std::future<FileInFlight> reading = start_reading(plan[0]);
  std::future<ConversionResult> writing;
  try {
    for (std::size_t next = 1; next <= plan.size(); ++next) {
      FileInFlight file = reading.get();
      throw_if_interrupted();
      if (next < plan.size()) reading = start_reading(plan[next]);
      convert_stage(file, convert_one);
      if (writing.valid()) done(writing.get());
      writing = std::async(std::launch::async, write_stage, std::move(file));
    }
    done(writing.get());
  } catch (const Interrupted&) {
    abandoned = true;
    if (writing.valid()) done(writing.get());  // It may have been finished in time.
    throw;
  } catch (...) {
    abandoned = true;  // The futures wait for their threads as they go.
    throw;
  }
}

}  // namespace lumascope
