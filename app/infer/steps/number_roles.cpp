// What the whole numbers are. A plain name holds unless the accesses rule it out, since a kernel
// that misuses its width must still be given the width. Until find_owners(), each role is in the
// form that it has for the input.

#include "infer/names.hpp"
#include "infer/probe/leaves.hpp"
#include "infer/steps/analysis.hpp"

namespace lumascope::infer {
namespace {

using Move = Effect::Move;

class NumberReader {
 public:
  explicit NumberReader(Analysis& analysis) : analysis_(analysis), images_(analysis.inputs()) {
    for (Argument* output : analysis.leaves_with(Role::output)) {
      if (!analysis.about(*output).is_sum) images_.push_back(output);
    }
  }

  void take_names() {
    for (Argument* number : open()) {
      Role role = role_by_name(*number);
      // `mask_width` is a side if `mask` is an image.
      if (role == Role::unknown && number->type.lanes == 1 &&
          owner_by_name(analysis_, *number) != nullptr)
        role = number_named(field_name(number->name));
      if (role == Role::input_pitch) role = role_of_stride(*number);
      number->role = role;
    }
  }

  /// Those that steer the accesses only when there are several images.
  void take_batch_numbers() {
    for (Argument* number : open()) {
      if (!analysis_.about(*number).acts_on_batches) continue;
      number->role = analysis_.bounds(*number) ? Role::batch : Role::input_stride;
    }
  }

  void take_channels() {
    Leaves limits = open_where([&](const Argument& one) { return analysis_.bounds(one); });
    const auto sides = limits.size() + analysis_.leaves_with(Role::width).size() +
                       analysis_.leaves_with(Role::height).size();
    const auto step = [&](const Argument* one) {
      return on_work(*one).scales() ? on_work(*one).step : HUGE_VAL;
    };
    for (Argument* number : open()) {
      if (has(Role::channels) || !may_be_channels(*number)) continue;
      // Of three dimensions, they are the innermost, unless each has a plane.
      const bool is_third =
          sides > 2 && analysis_.bounds(*number) &&
          (on_work(*number).scales() ? number == std::ranges::min(limits, {}, step)
                                     : has_word(number->name, {"c"}));
      const bool is_idle = has_word(number->name, {"c"}) && !analysis_.uses(*number);
      if (is_third || is_idle ||
          (!analysis_.bounds(*number) && moves_any(*number, Move::by_pixel) && !resamples()))
        number->role = Role::channels;
    }
  }

  /// Those that say how far the work goes.
  void take_limits() {
    Leaves limits = open_where(
        [&](const Argument& one) { return analysis_.bounds(one) && !is_detail_named(one.name); });
    // A width is what a row's number is multiplied by.
    std::ranges::stable_sort(limits, {}, [&](const Argument* one) {
      return std::pair(!scales_any(*one), on_work(*one).wider_axes);
    });
    const bool has_sides = is_limited_by(Role::width) && is_limited_by(Role::height);
    for (Argument* number : limits) {
      if (number->type.lanes > 1) {
        number->role = Role::size;
      } else if (has_sides && limits.size() == 1 && is_side_of_square(*number)) {
        number->role = Role::width;
      } else if (has_sides) {
        number->role = role_beside_sides(*number);
      } else if (limits.size() == 1 && is_count(*number)) {
        number->role = Role::pixels;
      } else if (!is_limited_by(Role::width) || !is_limited_by(Role::height)) {
        number->role = is_limited_by(Role::width) ? Role::height : Role::width;
        number->is_guess = !scales_any(*number) && limits.size() > 1 && number->role == Role::width;
      }
    }
  }

  /// Those that only move addresses: pitches, and the sides of an input that is resampled.
  void take_strides() {
    const Argument& source = *images_.front();
    Leaves movers = open_where([&](const Argument& one) {
      return scales_any(one) && !is_detail_named(one.name) && !analysis_.bounds(one);
    });
    if (movers.size() == 2 && resamples() && analysis_.leaves_with(Role::width).size() == 1) {
      std::ranges::sort(movers, {},
                        [&](Argument* one) { return analysis_.effect(*one, source).step; });
      movers[0]->role = Role::width;
      movers[1]->role = Role::height;
      movers[0]->is_guess = true;
      return;
    }
    for (Argument* number : movers) {
      if (!moves_any(*number, Move::by_row) || number->type.lanes > 1) continue;
      if (!has(Role::width) && !has(Role::size)) {
        number->role = Role::width;
      } else if (takes_place_of_width(*number)) {
        number->role = Role::input_pitch;
      }
    }
  }

  /// A kernel with no bounds check may still use its count to find its planes.
  void take_idle_counts() {
    for (Argument* number : open()) {
      const bool is_unchecked = !analysis_.prober->why_not().empty() ||
                                moves_any(*number, Move::shift) || !analysis_.uses(*number);
      if (is_count_named(*number) && is_unchecked && !has(Role::pixels) && !has(Role::height) &&
          number->type.lanes == 1)
        number->role = Role::pixels;
    }
  }

 private:
  static bool is_count_named(const Argument& number) {
    return has_word(field_name(number.name),
                    {"n", "size", "count", "len", "length", "total", "numel"});
  }

  static bool may_be_channels(const Argument& number) {
    const std::string_view name = field_name(number.name);
    return number.type.lanes == 1 &&
           (name.size() <= 2 || has_part(name, {"depth", "byte", "band", "sample"}));
  }

  Leaves open_where(const std::function<bool(const Argument&)>& test) {
    return analysis_.leaves_where([&](const Argument& leaf) {
      return is_whole_number(leaf) && leaf.role == Role::unknown && test(leaf);
    });
  }
  Leaves open() { return open_where(is_whole_number); }
  bool has(Role role) const { return analysis_.reading.find(role) != nullptr; }
  const Effect& on_work(const Argument& number) const {
    return analysis_.effect(number, *analysis_.primary);
  }

  bool moves_any(const Argument& number, Move move) const {
    return std::ranges::any_of(images_, [&](const Argument* image) {
      return analysis_.effect(number, *image).move == move;
    });
  }
  bool scales_any(const Argument& number) const {
    return moves_any(number, Move::by_row) || moves_any(number, Move::by_pixel);
  }

  bool is_limited_by(Role side) const {
    const auto is_it = [&](const Argument& one) {
      return one.role == side || one.role == Role::size || one.role == Role::out_size ||
             one.role == (side == Role::width ? Role::out_width : Role::out_height);
    };
    return std::ranges::any_of(analysis_.reading.arguments, is_it);
  }

  /// Whether the places that it reads depend on how far it writes, as a resize's do.
  bool resamples() const {
    return std::ranges::any_of(analysis_.reading.arguments, [&](const Argument& one) {
      return analysis_.bounds(one) && !on_work(one).scales() &&
             analysis_.effect(one, *images_.front()).scales() &&
             analysis_.primary != images_.front();
    });
  }

  /// Whether it counts all the work, and is not one of two sides whose product does.
  bool is_count(const Argument& number) const {
    if (on_work(number).wider_axes == 3 && scales_any(number)) return false;
    return std::ranges::none_of(
               analysis_.reading.arguments,
               [&](const Argument& other) {
                 return (other.role == Role::width || other.role == Role::height) &&
                        analysis_.bounds(other);
               }) &&
           on_work(number).wider_axes != 2;
  }

  /// Whether it alone ends the work, and scales the source to fit, as a detector's input size does.
  bool is_side_of_square(const Argument& number) const {
    const auto is_other_limit = [&](const Argument& one) {
      return &one != &number && analysis_.bounds_pixels(one);
    };
    return analysis_.primary != images_.front() &&
           analysis_.effect(number, *images_.front()).scales() &&
           std::ranges::none_of(analysis_.reading.arguments, is_other_limit);
  }

  Role role_beside_sides(const Argument& number) const {
    const Effect& effect = on_work(number);
    if (effect.added_bytes >= kSurveyPixels && !effect.scales() && !has(Role::batch))
      return has_word(number.name, {"n", "b", "num", "count"}) ? Role::batch : Role::unknown;
    const bool is_flat = !analysis_.prober->uses(emulator::Preset::Kind::block, 1);
    if (is_count(number) && (is_flat || is_count_named(number))) return Role::pixels;
    // The sides of an output are the only other numbers that move its rows, or end them.
    const bool is_second_width = effect.move == Move::by_row && effect.wider_axes == 1;
    const bool is_second_height = effect.move == Move::none && effect.wider_axes == 2 &&
                                  analysis_.leaves_with(Role::width).size() == 2;
    return is_second_width ? Role::width : is_second_height ? Role::height : Role::unknown;
  }

  /// A pitch moves an image by up to a pixel for each row, and no width does that too.
  bool takes_place_of_width(const Argument& number) const {
    return std::ranges::any_of(images_, [&](const Argument* image) {
      const Effect& effect = analysis_.effect(number, *image);
      const auto is_its_width = [&](const Argument& one) {
        return one.role == Role::width && analysis_.effect(one, *image).scales();
      };
      return effect.move == Move::by_row && effect.step <= 16 && !effect.adds_touches &&
             std::ranges::none_of(analysis_.reading.arguments, is_its_width);
    });
  }

  /// Whether no other number that is named as a width is the source's.
  bool is_only_width(const Argument& number) const {
    return std::ranges::none_of(analysis_.reading.arguments, [&](const Argument& one) {
      return &one != &number && role_by_name(one) == Role::width && !analysis_.bounds(one);
    });
  }

  /// A name such as `stride` also goes to the step between pixels, images, or the turns of a loop.
  Role role_of_stride(const Argument& number) const {
    if (analysis_.about(number).acts_on_batches) return Role::input_stride;
    // Only a width can stretch a row.
    if (has_part(number.name, {"pitch", "row", "line"}))
      return analysis_.effect(number, *images_.front()).move == Move::by_pixel &&
                     is_only_width(number)
                 ? Role::width
                 : Role::input_pitch;
    const auto sides = std::ranges::count_if(analysis_.reading.arguments, [](const Argument& one) {
      return role_by_name(one) == Role::width || one.role == Role::width;
    });
    const bool has_rows = sides > 0 || moves_any(number, Move::by_row);
    const bool is_wide = std::ranges::any_of(images_, [&](const Argument* image) {
      return analysis_.effect(number, *image).scales() &&
             analysis_.effect(number, *image).step > 16;
    });
    if (moves_any(number, Move::by_pixel) && !moves_any(number, Move::by_row))
      return sides < 2 && !has_word(number.name, {"x", "y", "w", "h"}) ? Role::channels
                                                                       : Role::unknown;
    return has_rows && !is_wide && !on_work(number).drops_touches ? Role::input_pitch
                                                                  : Role::unknown;
  }

  Analysis& analysis_;
  Leaves images_;
};

}  // namespace

Role role_by_name(const Argument& number) {
  const std::string_view name = field_name(number.name);
  if (!is_whole_number(number) || is_truth(number) || is_detail_named(number.name))
    return Role::unknown;
  if (number.type.lanes > 1)
    return has_part(name, {"size", "dim", "shape", "extent", "res"}) ? Role::size : Role::unknown;
  // A lone `c` may be any constant.
  if (name.size() > 1 && has_word(name, {"c"}) &&
      (name[1] == '_' || side_named(name) != Role::unknown))
    return Role::channels;
  const Role role = number_named(name);
  if (!has_part(name, {"batch", "frames", "images"}) && !has_word(name, {"frame"})) return role;
  if (role == Role::input_pitch) return has_part(name, {"pitch"}) ? role : Role::input_stride;
  return role == Role::unknown && !has_word(name, {"frame"}) ? Role::batch : role;
}

void find_number_roles(Analysis& analysis) {
  NumberReader reader(analysis);
  reader.take_names();
  reader.take_batch_numbers();
  reader.take_channels();
  reader.take_limits();
  reader.take_strides();
  reader.take_idle_counts();
}

}  // namespace lumascope::infer
