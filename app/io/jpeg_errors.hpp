#pragma once

#include <cstdio>  // jpeglib.h needs FILE.

// jerror.h numbers its codes by the version that jpeglib.h defines, so it has to come second.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "core/error.hpp"

namespace lumascope {

/// libjpeg's error handler, made to throw and never to print.
struct JpegErrors : jpeg_error_mgr {
  JpegErrors() {
    jpeg_std_error(this);
    error_exit = fail;
    emit_message = warn;
  }

  bool skipped_bytes = false;

 private:
  [[noreturn]] static void fail(j_common_ptr codec) {
    if (codec->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    char text[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, text);
    throw InputError("cannot {} the JPEG: {}", codec->is_decompressor ? "decode" : "write", text);
  }

  /// After most warnings libjpeg goes on by making pixels up.
  static void warn(j_common_ptr codec, int level) {
    if (level >= 0) return;
    switch (codec->err->msg_code) {
      case JWRN_EXTRANEOUS_DATA: static_cast<JpegErrors*>(codec->err)->skipped_bytes = true; break;
      case JWRN_JFIF_MAJOR:
      case JWRN_NOT_SEQUENTIAL: break;
      default: fail(codec);
    }
  }
};

}  // namespace lumascope
