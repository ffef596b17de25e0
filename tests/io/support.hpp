#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "fixtures.hpp"
#include "io/read.hpp"

namespace lumascope {

namespace fs = std::filesystem;

using Floats = std::vector<float>;

Floats samples_of(const LoadedImage& image);
/// Each of `values` divided by `maximum`.
Floats scaled(const std::vector<int>& values, int maximum = 255);
/// Each of `values` three times.
Floats as_rgb(const Floats& values);
float largest_difference(const Floats& a, const Floats& b);

/// The stored pixels 1 2 3 / 4 5 6 as they are seen under an EXIF orientation.
std::vector<int> one_to_six_upright(int orientation);

std::string contents(const fs::path& file);
testing::AssertionResult has_note(const LoadedImage& image, std::string_view words);
/// Whether `action` throws InputError with one line that holds `words`.
testing::AssertionResult fails_with(const std::function<void()>& action, std::string_view words);

/// Gives a test a folder of its own, and fails it if a library prints.
class FileTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  fs::path put(const std::string& bytes, const fs::path& name = "image") const;
  LoadedImage read(const std::string& bytes, const ReadOptions& options = {}) const;
  /// Whether the error names the file and holds `cause`.
  testing::AssertionResult refused(const std::string& bytes, std::string_view cause = "") const;
  void expect_truncations_refused(const std::string& bytes) const;
  std::vector<std::string> names_in_folder() const;

  fs::path folder;
};

/// For the public sample images. It skips unless LUMASCOPE_SAMPLES names a folder that has them.
class SampleTest : public FileTest {
 protected:
  void SetUp() override;
  static LoadedImage sample(const fs::path& name) { return read_image(samples() / name); }
  static fs::path samples();
};

}  // namespace lumascope
