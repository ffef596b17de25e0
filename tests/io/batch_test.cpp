#include "io/batch.hpp"

#include <thread>

#include "core/error.hpp"
#include "io/listing.hpp"
#include "support.hpp"

namespace lumascope {
namespace {

using Names = std::vector<std::string>;
using Paths = std::vector<fs::path>;

constexpr const char* kQuarter = "P2 1 1 4 1";

PackedImage doubled(const PackedImage& rgb) {
  PackedImage gray(rgb.size(), kGrayFloat);
  for (int i = 0; i < rgb.size().pixels(); ++i)
    gray.span().as<float, 1>().data[i] = 2 * rgb.view().as<float, 3>().data[3 * i];
  return gray;
}

class Batch : public FileTest {
 protected:
  Names outputs(const Paths& inputs, const fs::path& output,
                const std::optional<std::string>& format = {}) const {
    Names names;
    for (const Conversion& conversion : plan_conversions(inputs, folder / output, format)) {
      names.push_back(conversion.output.lexically_relative(folder));
    }
    return names;
  }

  std::vector<ConversionResult> run(
      const Paths& inputs, const std::string& format,
      const std::function<PackedImage(const PackedImage&)>& to_gray) const {
    std::vector<ConversionResult> results;
    const auto caller = std::this_thread::get_id();
    convert_files(
        plan_conversions(inputs, folder / "out/deep/", format), {}, KernelInput{},
        [&](PackedImage rgb, PixelView, const Conversion&) { return KernelResult{to_gray(rgb)}; },
        [&](const ConversionResult& result) {
          EXPECT_EQ(std::this_thread::get_id(), caller);
          results.push_back(result);
        });
    return results;
  }
};

TEST_F(Batch, AFolderGivesItsImagesInOrder) {
  const Paths images{put("", "in/broken.PNG"), put(kQuarter, "in/no-extension"),
                     put(kQuarter, "in/z.pgm")};
  put("text", "in/notes.txt");
  put(kQuarter, "in/.hidden.pgm");
  put(kQuarter, "in/nested.png/a.pgm");
  EXPECT_EQ(list_images({folder / "in"}).images, images);
  EXPECT_TRUE(fails_with([&] { list_images({folder}); }, "no images"));
}

TEST_F(Batch, DecidesBetweenAFileAndAFolder) {
  const fs::path a = put(kQuarter, "in/a.v1.pgm");
  EXPECT_EQ(outputs({a}, "out.exr"), Names{"out.exr"});
  EXPECT_EQ(outputs({a}, "out/"), Names{"out/a.v1.png"});
  EXPECT_EQ(outputs({a}, "in", ".npy"), Names{"in/a.v1.npy"});
  EXPECT_EQ(outputs({folder / "in"}, "out", "pfm"), Names{"out/a.v1.pfm"});
  EXPECT_EQ(outputs({a, "b.jpg"}, "out"), (Names{"out/a.v1.png", "out/b.png"}));
  EXPECT_EQ(outputs({folder / "in"}, "out.png/"), Names{"out.png/a.v1.png"});
  EXPECT_FALSE(fs::exists(folder / "out"));
}

TEST_F(Batch, RefusesABadPlan) {
  const fs::path a = put(kQuarter, "a.png");
  const fs::path b = put(kQuarter, "b.pgm");
  EXPECT_TRUE(fails_with([&] { outputs({a, "x/a.jpg"}, "out"); }, "both"));
  EXPECT_TRUE(fails_with([&] { outputs({a, b}, "."); }, "overwrite"));
  EXPECT_TRUE(fails_with([&] { outputs({a, b}, "new/.."); }, "overwrite"));
  EXPECT_TRUE(fails_with([&] { outputs({a, b}, "b.pgm"); }, "a folder is needed"));
  EXPECT_TRUE(fails_with([&] { outputs({a, b}, "both.png"); }, "need a folder"));
  EXPECT_TRUE(fails_with([&] { outputs({a, b}, "out", "gif"); }, "format"));
  EXPECT_TRUE(fails_with([&] { outputs({a}, "c.png", "exr"); }, ".exr"));
  EXPECT_TRUE(fails_with([&] { outputs({a}, "no/c.png"); }, "folder does not exist"));
  fs::create_directory(folder / "out");
  fs::create_hard_link(b, folder / "out/a.png");
  EXPECT_TRUE(fails_with([&] { outputs({a, b}, "out"); }, "overwrite"));
}

TEST_F(Batch, GoesOnPastFilesThatFail) {
  const Paths inputs{put("junk", "unreadable"), put("P2 2 1 4 1 1", "big"),
                     put(kQuarter, "unwritable"), put(kQuarter, "good")};
  fs::create_directories(folder / "out/deep/unwritable.npy");
  const auto results = run(inputs, "npy", [](const PackedImage& rgb) {
    if (rgb.size().width > 1) throw CapacityError("does not fit");
    return doubled(rgb);
  });
  ASSERT_EQ(results.size(), 4);
  const Names errors{"unreadable: not an image", "big: does not fit",
                     "unwritable.npy: cannot write"};
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(results[i].conversion.input, inputs[i]);
    EXPECT_NE(std::string(results[i].error.value_or(InputError("")).what()).find(errors[i]),
              std::string::npos)
        << errors[i];
  }
  EXPECT_FALSE(results[3].error);
  EXPECT_EQ(samples_of(read_image(folder / "out/deep/good.npy")), as_rgb({0.5}));
}

TEST_F(Batch, NotesNameTheirFile) {
  const auto results = run({put(fixtures::npy("|u1", "1, 2, 1", "\xff\xff"), "a")}, "png", doubled);
  ASSERT_EQ(results.at(0).notes.size(), 2);
  EXPECT_TRUE(results[0].notes[0].starts_with((folder / "a: Shape").string()));
  EXPECT_TRUE(results[0].notes[1].starts_with((folder / "out/deep/a.png: Clipped 2 ").string()));
}

TEST_F(Batch, AnyOtherErrorEndsIt) {
  const auto lost = [](const PackedImage&) -> PackedImage { throw DeviceError("lost"); };
  EXPECT_THROW(run({put(kQuarter, "a"), put(kQuarter, "b")}, "png", lost), DeviceError);
  EXPECT_TRUE(fs::is_empty(folder / "out/deep"));
}

}  // namespace
}  // namespace lumascope
