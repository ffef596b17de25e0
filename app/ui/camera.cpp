#include "ui/camera.hpp"

#include <algorithm>
#include <cmath>

namespace lumascope::ui {
namespace {

/// Where the image's corner falls. On a whole pixel, so that whole zooms give even squares.
Position corner(Rect viewport, Position centre, double zoom) {
  return {viewport.origin.x + std::round(viewport.size.width / 2.0 - centre.x * zoom),
          viewport.origin.y + std::round(viewport.size.height / 2.0 - centre.y * zoom)};
}

}  // namespace

Position Camera::to_image(Rect viewport, Position screen) const {
  const Position origin = corner(viewport, centre_, zoom_);
  return {(screen.x - origin.x) / zoom_, (screen.y - origin.y) / zoom_};
}

Position Camera::to_screen(Rect viewport, Position image) const {
  const Position origin = corner(viewport, centre_, zoom_);
  return {origin.x + image.x * zoom_, origin.y + image.y * zoom_};
}

Rect Camera::visible(Rect viewport) const {
  const Position low = to_image(viewport, {1.0 * viewport.origin.x, 1.0 * viewport.origin.y});
  const auto span = [&](double from, int screen_pixels, int limit) {
    const auto first = static_cast<int>(std::clamp<double>(std::floor(from), 0, limit));
    const auto end =
        static_cast<int>(std::clamp<double>(std::ceil(from + screen_pixels / zoom_), 0, limit));
    return std::pair{first, end - first};
  };
  const auto [x, width] = span(low.x, viewport.size.width, image_.width);
  const auto [y, height] = span(low.y, viewport.size.height, image_.height);
  return {{x, y}, {width, height}};
}

void Camera::update(Size viewport, Size image) {
  fitted_ |= image != image_;
  image_ = image;
  if (fitted_) {
    set_zoom(std::min(1.0 * viewport.width / image.width, 1.0 * viewport.height / image.height));
    centre_ = {image.width / 2.0, image.height / 2.0};
    fitted_ = true;
  }
  centre_ = {std::clamp<double>(centre_.x, 0, image.width),
             std::clamp<double>(centre_.y, 0, image.height)};
}

void Camera::set_zoom(double zoom) {
  // No smaller than a thumbnail: each screen pixel has to read every image pixel under it.
  const double least = std::min(1.0, 128.0 / std::max(image_.width, image_.height));
  zoom_ = std::clamp(zoom, least, kMaxZoom);
  fitted_ = false;
}

void Camera::zoom_about(Rect viewport, Position screen, double factor) {
  const double dx = screen.x - (viewport.origin.x + viewport.size.width / 2.0);
  const double dy = screen.y - (viewport.origin.y + viewport.size.height / 2.0);
  pan(-dx, -dy);
  set_zoom(zoom_ * factor);
  pan(dx, dy);
}

void Camera::pan(double screen_dx, double screen_dy) {
  centre_ = {centre_.x - screen_dx / zoom_, centre_.y - screen_dy / zoom_};
  fitted_ = false;
}

void Camera::look_at(Point pixel, double least_zoom) {
  centre_ = {pixel.x + 0.5, pixel.y + 0.5};
  set_zoom(std::max(zoom_, least_zoom));
}

}  // namespace lumascope::ui
