#pragma once

#include "gfx/image.hpp"

namespace lumascope::gfx {

/// The images that the canvas shows. Something else fills them, so Vulkan may read them only
/// between acquire() and release(), within one submission.
class Pictures {
 public:
  Pictures(const Pictures&) = delete;
  Pictures& operator=(const Pictures&) = delete;
  virtual ~Pictures() = default;

  Size size() const { return marks_.size(); }
  /// The source and result images have this many rows more above the picture, and as many below.
  /// They are the guard bands of a kernel that works in the images themselves.
  int guard_rows() const { return (result_.size().height - size().height) / 2; }

  /// Either RGB texels, or three layers of floats that hold a third of each row.
  const Image& source() const { return source_; }
  /// Single floats, or with a colour result the same as the source.
  const Image& result() const { return result_; }
  bool has_colour_result() const { return has_colour_result_; }
  const Image& marks() const { return marks_; }

  virtual void acquire(Submission& submission) = 0;
  virtual void release(Submission& submission) = 0;

 protected:
  Pictures(Image source, Image result, Image marks, bool has_colour_result)
      : source_(std::move(source)),
        result_(std::move(result)),
        marks_(std::move(marks)),
        has_colour_result_(has_colour_result) {}

  void barrier_all(const Submission& submission, Transition change) const {
    barrier(submission.commands, {source_.handle(), result_.handle(), marks_.handle()}, change);
  }

 private:
  Image source_;
  Image result_;
  Image marks_;
  bool has_colour_result_;
};

}  // namespace lumascope::gfx
