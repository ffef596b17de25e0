#include "support.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "core/error.hpp"
#include "core/text.hpp"

namespace lumascope {

Floats samples_of(const LoadedImage& image) {
  const RgbView view = image.pixels.view().as<float, 3>();
  return {view.data, view.data + 3 * view.size.pixels()};
}

Floats scaled(const std::vector<int>& values, int maximum) {
  Floats floats(values.begin(), values.end());
  for (float& value : floats) value /= static_cast<float>(maximum);
  return floats;
}

Floats as_rgb(const Floats& values) {
  Floats rgb;
  for (const float value : values) rgb.insert(rgb.end(), 3, value);
  return rgb;
}

float largest_difference(const Floats& a, const Floats& b) {
  if (a.size() != b.size()) return INFINITY;
  float largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i] - b[i])) return INFINITY;
    largest = std::max(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

std::vector<int> one_to_six_upright(int orientation) {
  const std::vector<int> upright[] = {{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                      {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                      {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  return upright[orientation - 1];
}

std::string contents(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

testing::AssertionResult has_note(const LoadedImage& image, std::string_view words) {
  const std::string notes = join(image.notes, " ");
  return testing::AssertionResult(notes.find(words) != std::string::npos) << "notes: " << notes;
}

testing::AssertionResult fails_with(const std::function<void()>& action, std::string_view words) {
  try {
    action();
  } catch (const InputError& error) {
    const std::string_view text = error.what();
    return testing::AssertionResult(text.find(words) != std::string_view::npos &&
                                    text.find('\n') == std::string_view::npos)
           << "error: " << text;
  }
  return testing::AssertionFailure() << "no error";
}

void FileTest::SetUp() {
  std::string pattern = fs::temp_directory_path() / "lumascope-io-XXXXXX";
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  folder = pattern;
  // Capturing would swallow a sanitizer's report.
  if (!LUMASCOPE_SANITIZED) testing::internal::CaptureStderr();
}

void FileTest::TearDown() {
  if (!LUMASCOPE_SANITIZED) {
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  }
  fs::remove_all(folder);
}

fs::path FileTest::put(const std::string& bytes, const fs::path& name) const {
  const fs::path file = folder / name;
  fs::create_directories(file.parent_path());
  fs::remove(file);
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

LoadedImage FileTest::read(const std::string& bytes, const ReadOptions& options) const {
  return read_image(put(bytes), options);
}

testing::AssertionResult FileTest::refused(const std::string& bytes, std::string_view cause) const {
  const fs::path file = put(bytes);
  const auto named = fails_with([&] { read_image(file); }, file.string() + ": ");
  return named ? fails_with([&] { read_image(file); }, cause) : named;
}

void FileTest::expect_truncations_refused(const std::string& bytes) const {
  ASSERT_NO_THROW(read(bytes));
  const std::int64_t step = 1 + std::ssize(bytes) / 200;
  for (std::int64_t length = std::ssize(bytes) - 1; length >= 0; length -= step) {
    ASSERT_TRUE(refused(bytes.substr(0, length))) << length << " of " << bytes.size() << " bytes";
  }
}

std::vector<std::string> FileTest::names_in_folder() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    names.push_back(entry.path().lexically_relative(folder));
  }
  std::ranges::sort(names);
  return names;
}

void SampleTest::SetUp() {
  FileTest::SetUp();
  if (!fs::exists(samples())) GTEST_SKIP() << "skipped: LUMASCOPE_SAMPLES has no sample images";
}

fs::path SampleTest::samples() {
  const char* folder = std::getenv("LUMASCOPE_SAMPLES");
  return folder == nullptr ? fs::path() : fs::path(folder) / "images";
}

}  // namespace lumascope
