#pragma once

#include "core/size.hpp"

namespace lumascope::ui {

/// A place on the screen or in the image, in pixels. Pixel (0, 0) runs from 0 to 1.
struct Position {
  double x = 0;
  double y = 0;
};

/// One zoom and pan, for every viewport of the canvas.
class Camera {
 public:
  static constexpr double kMaxZoom = 512;

  /// Screen pixels to an image pixel.
  double zoom() const { return zoom_; }
  Position to_image(Rect viewport, Position screen) const;
  Position to_screen(Rect viewport, Position image) const;
  /// The pixels of which any part shows.
  Rect visible(Rect viewport) const;

  /// Call this every frame: a fitted view follows the sizes, and a new image size is fitted.
  void update(Size viewport, Size image);
  void fit() { fitted_ = true; }
  void set_zoom(double zoom);
  /// Keeps what is under `screen` in place.
  void zoom_about(Rect viewport, Position screen, double factor);
  void pan(double screen_dx, double screen_dy);
  /// Centres a pixel, and zooms in at least this far.
  void look_at(Point pixel, double least_zoom);

 private:
  Position centre_;
  double zoom_ = 1;
  Size image_{1, 1};
  bool fitted_ = true;
};

}  // namespace lumascope::ui
