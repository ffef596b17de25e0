#include "ui/gallery.hpp"

#include <algorithm>
#include <utility>

#include "core/interrupt.hpp"
#include "io/listing.hpp"

namespace lumascope::ui {

std::optional<float> Gallery::progress() const {
  if (!selected_ || !(loading_.pending() || reselected_)) return std::nullopt;
  return progress_;
}

void Gallery::open(const std::vector<std::filesystem::path>& paths) {
  const std::vector<std::filesystem::path> added = list_images(paths).images;
  for (const auto& file : added) {
    if (std::ranges::count(files_, file) == 0) files_.push_back(file);
  }
  if (!added.empty()) select(std::ranges::find(files_, added.front()) - files_.begin());
}

void Gallery::select(std::optional<std::size_t> index) {
  selected_ = index;
  reselected_ = true;
  loading_.request_stop();
  watch_.watch(index ? std::vector{files_[*index]} : std::vector<std::filesystem::path>{});
}

void Gallery::step(int by) {
  if (!files_.empty()) select(selected_ ? (*selected_ + files_.size() + by) % files_.size() : 0);
}

std::optional<Gallery::Arrival> Gallery::poll() {
  if (watch_.saved()) select(selected_);
  // A decoder cannot always stop at once, and the window must not wait for it.
  if (loading_.pending() && !loading_.ready()) return std::nullopt;
  if (!std::exchange(reselected_, false)) {
    return loading_.pending() ? std::optional(loading_.take()) : std::nullopt;
  }

  loading_ = {};
  progress_ = 0;
  if (selected_) {
    loading_ = Task<Arrival>([this, file = files_[*selected_]](const std::stop_token& stop) {
      const auto report = [&](float share) {
        throw_if_stopped(stop);
        progress_ = share;
      };
      return Arrival{file, read_image(file, {layout_, report})};
    });
  }
  return std::nullopt;
}

}  // namespace lumascope::ui
