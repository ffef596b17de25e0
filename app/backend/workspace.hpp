#pragma once

#include "backend/backend.hpp"

namespace lumascope {

/// Where images lie in one buffer. It holds no pointers, so it means the same in a child process.
/// Each slot is a guard band, the input, two guard bands, the output and a last guard band.
struct Layout {
  static constexpr std::size_t kGuardBytes = 256 * 1024;

  Size size;
  int slots = 1;
  bool pitched = false;  ///< Rows are padded, as drivers pad those of linear images.

  std::size_t rgb_pitch() const { return pitch(12, 384); }
  std::size_t gray_pitch() const { return pitch(4, 128); }
  std::size_t rgb_bytes() const { return rgb_pitch() * size.height; }
  std::size_t gray_bytes() const { return gray_pitch() * size.height; }
  std::size_t rgb_offset(int slot) const { return slot % slots * slot_bytes() + kGuardBytes; }
  std::size_t gray_offset(int slot) const { return rgb_offset(slot) + guarded(rgb_bytes()); }
  std::size_t bytes() const { return slots * slot_bytes(); }

 private:
  static std::size_t guarded(std::size_t bytes) {
    return round_up(bytes, 4096UL) + 2 * kGuardBytes;
  }
  std::size_t slot_bytes() const { return guarded(rgb_bytes()) + guarded(gray_bytes()); }
  std::size_t pitch(std::size_t pixel_bytes, std::size_t unit) const {
    return pitched ? round_up(pixel_bytes * size.width + 1, unit) : pixel_bytes * size.width;
  }
};

/// Images for a kernel to work on. Slot numbers wrap around.
struct Workspace {
  Buffer buffer;
  Layout layout;

  RgbSpan rgb(int slot = 0) const {
    return {floats_at(layout.rgb_offset(slot)), layout.rgb_pitch(), layout.size};
  }
  GraySpan gray(int slot = 0) const {
    return {floats_at(layout.gray_offset(slot)), layout.gray_pitch(), layout.size};
  }
  float* floats_at(std::size_t offset) const {
    return reinterpret_cast<float*>(buffer.data() + offset);
  }
};

}  // namespace lumascope
