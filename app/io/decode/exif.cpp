#include "io/decode/exif.hpp"

#include <libexif/exif-data.h>

#include <string>

#include "io/owner.hpp"

namespace lumascope {

Orientation exif_orientation(std::string_view block) {
  std::string bytes(block);
  if (!bytes.starts_with(kExifSignature)) bytes.insert(0, kExifSignature);
  const Owner<ExifData, exif_data_unref> exif(exif_data_new_from_data(
      reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<unsigned>(bytes.size())));
  if (!exif) throw std::bad_alloc();
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (!entry || entry->size < exif_format_get_size(entry->format)) return Orientation::top_left;
  const ExifByteOrder order = exif_data_get_byte_order(exif.get());
  ExifLong value = 0;
  if (entry->format == EXIF_FORMAT_SHORT) value = exif_get_short(entry->data, order);
  if (entry->format == EXIF_FORMAT_LONG) value = exif_get_long(entry->data, order);
  return value >= 1 && value <= 8 ? static_cast<Orientation>(value) : Orientation::top_left;
}

}  // namespace lumascope
