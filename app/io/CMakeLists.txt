find_package(OpenEXR 3.3 REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET
  libdeflate libexif libjpeg libtiff-4>=4.5 libwebp libwebpdemux)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

lumascope_layer(io
  SOURCES
    batch.cpp canvas.cpp input_file.cpp message.cpp output_file.cpp plan.cpp read.cpp
    replace.cpp write.cpp
    decode/bmp.cpp decode/exif.cpp decode/exr.cpp decode/exr_channels.cpp decode/gif.cpp
    decode/hdr.cpp decode/jpeg.cpp decode/netpbm.cpp decode/npy.cpp decode/png.cpp
    decode/raster.cpp decode/stb.cpp decode/stb_image.cpp decode/tga.cpp decode/tiff.cpp
    decode/tiff_file.cpp decode/webp.cpp
    encode/exr.cpp encode/jpeg.cpp encode/npy.cpp encode/pfm.cpp encode/png.cpp encode/tiff.cpp
  USES lumascope_core)
target_include_directories(lumascope_io SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(lumascope_io PRIVATE OpenEXR::OpenEXR PkgConfig::CODECS)

# At -O2, GCC leaves the PNG filters scalar.
set_source_files_properties(encode/png.cpp PROPERTIES COMPILE_OPTIONS -O3)
