#pragma once

#include "backend/backend.hpp"
#include "core/image.hpp"

namespace lumascope {

/// What a kernel is given: a loaded image, or else a pattern. Equal sources have equal pixels.
struct Source {
  Size size;
  PatternSpec pattern;
  std::shared_ptr<const RgbImage> image;
  std::string file;  ///< Where the image came from, for reports.

  static Source of(std::shared_ptr<const RgbImage> loaded, std::string file = {}) {
    return {loaded->size(), {}, std::move(loaded), std::move(file)};
  }

  bool is_animated() const { return !image && pattern.pattern == Pattern::scene; }

  void write_to(Backend& backend, RgbSpan rgb) const {
    if (image) return backend.copy(image->view(), rgb);
    backend.generate(pattern, rgb);
  }

  bool operator==(const Source&) const = default;
};

}  // namespace lumascope
