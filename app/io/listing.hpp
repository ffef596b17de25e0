#pragma once

#include <filesystem>
#include <vector>

#include "core/text.hpp"

namespace lumascope {

/// The images that some files and folders stand for.
struct Listing {
  std::vector<std::filesystem::path> images;
  Sentences left_out;  ///< For each folder, a line that names what else it holds.
};

/// Replaces each folder by the images directly inside it, sorted by name; files pass through.
/// Throws InputError for a folder that holds none.
Listing list_images(const std::vector<std::filesystem::path>& paths);

/// Whether the name ends like a format that can be read, in either letter case.
bool has_image_extension(const std::filesystem::path& file);

}  // namespace lumascope
