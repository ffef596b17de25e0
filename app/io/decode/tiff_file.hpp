#pragma once

#include <tiffio.h>

#include <string>

#include "io/input_file.hpp"

namespace lumascope {

/// The first image of a TIFF, opened so that libtiff neither prints nor passes over missing data.
class TiffFile {
 public:
  explicit TiffFile(const InputFile& file);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return tiff_.get(); }

  /// A tag's value, or its default, or `absent`. `T` must be the type that libtiff gives it.
  template <class T = std::uint16_t>
  T tag(std::uint32_t id, T absent = 0) const {
    TIFFGetFieldDefaulted(get(), id, &absent);
    return absent;
  }

  /// Throws unless `succeeded` and libtiff has had no complaint.
  void check(bool succeeded) const;

  /// Throws unless the file holds every strip or tile.
  void require_pixels() const;

  /// Throws for a buffer that only a lying header would ask for.
  void require_plausible_block(std::uint64_t bytes) const;

 private:
  std::uint64_t file_bytes_;
  std::string complaint_;
  Owner<TIFF, TIFFClose> tiff_;
};

}  // namespace lumascope
