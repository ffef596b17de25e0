// Which image each side, count and pitch is of.

#include "infer/names.hpp"
#include "infer/probe/leaves.hpp"
#include "infer/steps/analysis.hpp"

namespace lumascope::infer {
namespace {

Leaves all_images(Analysis& analysis) {
  Leaves images = analysis.inputs();
  for (Argument* output : analysis.outputs()) {
    if (output->role == Role::output && !analysis.about(*output).is_sum) images.push_back(output);
  }
  return images;
}

std::string_view structure_of(std::string_view leaf) {
  return leaf.substr(0, leaf.size() - field_name(leaf).size());
}

/// `input`, `output` or `unknown`.
Role side_of(Analysis& analysis, const Argument& number) {
  if (const Argument* owner = owner_by_name(analysis, number))
    return owner->role == Role::output ? Role::output : Role::input;
  const std::string_view name = number.name;
  // By itself, `d_` is for the device.
  const bool has_source_letter = std::ranges::any_of(
      analysis.reading.arguments, [](const Argument& one) { return one.name.starts_with("s_"); });
  if (has_part(name, {"out", "dst", "dest", "target"}) ||
      (has_source_letter && name.starts_with("d_")) ||
      has_word(name, {"new", "tgt", "o", "dw", "dh", "ow", "oh", "dpitch", "dstep", "dstride",
                      "opitch", "ostep", "ostride"}))
    return Role::output;
  if (has_part(name, {"input", "src", "source"}) || name.starts_with("s_") ||
      has_word(name, {"in", "old", "orig", "i", "sw", "sh", "iw", "ih", "spitch", "sstep",
                      "sstride", "ipitch", "istep", "istride"}))
    return Role::input;
  // `rgb` and `gray` say which image only if it is a gray conversion.
  return has_signs_of_gray(analysis) ? side_named(stem_of(name)) : Role::unknown;
}

class OwnerFinder {
 public:
  explicit OwnerFinder(Analysis& analysis)
      : analysis_(analysis),
        images_(all_images(analysis)),
        source_(*analysis.inputs().front()),
        output_(*analysis.outputs().front()) {}

  /// Of several that look like one side, one is the input's and one the output's. Any others are
  /// of the images that they are named after, or else are no sides after all.
  void share_out(Role side, Role out_side) {
    Leaves all = ungiven(side);
    std::erase_if(all, [&](Argument* one) {
      const Argument* owner = owner_by_name(analysis_, *one);
      if (owner == nullptr || owner == &source_ || owner == &output_ || all.size() == 1)
        return false;
      give(*one, owner, side, out_side);
      return true;
    });
    const bool lacks_input = std::ranges::none_of(
        analysis_.leaves_with(side), [&](Argument* one) { return analysis_.is_given(*one); });
    if (all.size() == 1 && lacks_input) {
      // A kernel that is told both widths may need only the output's height.
      const bool has_out_width = analysis_.reading.find(Role::out_width) != nullptr;
      if (has_out_width && score_of(*all[0], true) > score_of(*all[0], false))
        all[0]->role = out_side;
      return;
    }
    for (Argument* one : all) one->role = Role::unknown;
    // The user may have given the output's side to another number too, such as a letterbox's inner
    // one.
    const bool lacks_output =
        analysis_.reading.find(out_side) == nullptr ||
        (all.size() > (lacks_input ? 1 : 0) &&
         std::ranges::any_of(all, [&](Argument* one) { return analysis_.bounds(*one); }));
    Argument* of_output = lacks_output ? take_best(all, true) : nullptr;
    if (of_output != nullptr) of_output->role = out_side;
    if (!lacks_input) return;
    Argument* of_input = take_best(all, false);
    if (of_input == nullptr) of_input = of_output;
    if (of_input != nullptr) of_input->role = side;
  }

  /// Counts, channels and strides have no rivals: any number of them may be of one image.
  void assign(Role role, Role out_role) {
    const bool has_two_sizes = analysis_.reading.find(Role::out_width) != nullptr ||
                               analysis_.reading.find(Role::out_size) != nullptr ||
                               analysis_.flags.out_size;
    for (Argument* number : ungiven(role)) {
      const Role named = side_of(analysis_, *number);
      const bool is_felt = analysis_.effect(*number, output_).is_felt();
      const bool is_by_use = role == Role::pixels
                                 ? is_felt && has_two_sizes
                                 : is_felt && !analysis_.effect(*number, source_).is_felt();
      const bool is_outputs =
          named == Role::unknown ? is_by_use && role != Role::channels : named == Role::output;
      if (is_outputs && analysis_.primary == &output_ && (role != Role::pixels || has_two_sizes))
        number->role = out_role;
      if (role != Role::input_stride) continue;
      const Leaves images = number->role == role ? analysis_.inputs() : analysis_.outputs();
      analysis_.about(*number).owner = mover_of(*number, images);
      set_unit(*number);
    }
  }

  void assign_pitches() {
    const Leaves pitches =
        analysis_.leaves_where([](const Argument& one) { return is_pitch(one.role); });
    for (const Argument* pitch : pitches) {
      if (!analysis_.is_given(*pitch))
        analysis_.about(*pitch).owner = owner_by_name(analysis_, *pitch);
    }
    // One that moves nothing is a mistake, and is of an image that the others leave.
    for (const bool must_move : {true, false}) {
      for (const Argument* pitch : pitches) {
        const Argument*& owner = analysis_.about(*pitch).owner;
        if (owner == nullptr) owner = image_for(*pitch, must_move);
      }
    }
    for (Argument* pitch : pitches) {
      const Argument*& owner = analysis_.about(*pitch).owner;
      if (owner == nullptr) owner = side_of_pitch(*pitch) == Role::output ? &output_ : &source_;
      pitch->role = owner->role == Role::output ? Role::output_pitch : Role::input_pitch;
      set_unit(*pitch);
    }
    for (const Argument* pitch : analysis_.leaves_with(Role::input_pitch)) {
      const Effect& on_output = analysis_.effect(*pitch, output_);
      if (side_of(analysis_, *pitch) == Role::unknown && on_output.scales() && !has_pitch(output_))
        analysis_.reading.result.shared_pitch_unit = analysis_.unit_of(*pitch, output_);
    }
  }

 private:
  Leaves ungiven(Role role) {
    return analysis_.leaves_where(
        [&](const Argument& one) { return one.role == role && !analysis_.is_given(one); });
  }

  void give(Argument& number, const Argument* owner, Role role, Role out_role) {
    analysis_.about(number).owner = owner;
    number.role = owner->role == Role::output ? out_role : role;
  }

  /// How much speaks for a side being the output's, or the input's.
  int score_of(const Argument& side, bool for_output) const {
    const Role named = side_of(analysis_, side);
    const Argument* width = analysis_.reading.find(for_output ? Role::out_width : Role::width);
    const Effect& effect = analysis_.effect(side, for_output ? output_ : source_);
    int score = named == Role::unknown ? 0 : (named == Role::output) == for_output ? 8 : -8;
    if (width != nullptr && stem_of(width->name) == stem_of(side.name)) score += 4;
    if (effect.scales()) score += 2;
    const bool is_plausible =
        for_output ? analysis_.bounds(side)
                   : stem_of(side.name).empty() || (effect.is_felt() && !analysis_.bounds(side));
    return score + (is_plausible ? 1 : 0);
  }

  /// Null if nothing speaks for any of them.
  Argument* take_best(Leaves& sides, bool for_output) const {
    const auto score = [&](const Argument* one) { return score_of(*one, for_output); };
    const auto best = std::ranges::max_element(sides, {}, score);
    if (best == sides.end() || score(*best) <= 0) return nullptr;
    Argument* taken = *best;
    sides.erase(best);
    return taken;
  }

  Role side_of_pitch(const Argument& pitch) const {
    if (!analysis_.is_given(pitch)) return side_of(analysis_, pitch);
    return pitch.role == Role::output_pitch ? Role::output : Role::input;
  }

  bool has_pitch(const Argument& image) const {
    return std::ranges::any_of(analysis_.reading.arguments, [&](const Argument& one) {
      return is_pitch(one.role) && analysis_.about(one).owner == &image;
    });
  }

  const Argument* mover_of(const Argument& number, const Leaves& images) const {
    const auto moved = std::ranges::find_if(images, [&](const Argument* image) {
      return analysis_.effect(number, *image).move != Effect::Move::none;
    });
    return moved == images.end() ? images.front() : *moved;
  }

  const Argument* image_for(const Argument& pitch, bool must_move) const {
    const Role side = side_of_pitch(pitch);
    const auto image = std::ranges::find_if(images_, [&](const Argument* one) {
      return !has_pitch(*one) && (!must_move || analysis_.effect(pitch, *one).scales()) &&
             (side == Role::unknown || (side == Role::output) == (one->role == Role::output));
    });
    return image == images_.end() ? nullptr : *image;
  }

  /// A name that says bytes holds even if the kernel forgets that, which is a common mistake.
  void set_unit(Argument& stride) const {
    const Argument& owner = *analysis_.about(stride).owner;
    stride.unit = has_part(stride.name, {"byte"}) ? 1 : analysis_.unit_of(stride, owner);
  }

  Analysis& analysis_;
  Leaves images_;
  const Argument& source_;
  const Argument& output_;
};

}  // namespace

const Argument* owner_by_name(Analysis& analysis, const Argument& number) {
  const auto only = [&](const std::function<bool(const Argument&)>& matches) {
    Leaves images = all_images(analysis);
    std::erase_if(images, [&](const Argument* image) { return !matches(*image); });
    return images.size() == 1 ? images.front() : nullptr;
  };
  const std::string_view structure = structure_of(number.name);
  const std::string stem = stem_of(number.name);
  const Argument* sibling = only([&](const Argument& image) {
    return !structure.empty() && structure_of(image.name) == structure;
  });
  if (sibling != nullptr) return sibling;
  return only([&](const Argument& image) { return !stem.empty() && stem_of(image.name) == stem; });
}

void find_owners(Analysis& analysis) {
  OwnerFinder finder(analysis);
  finder.share_out(Role::size, Role::out_size);
  finder.share_out(Role::width, Role::out_width);
  finder.share_out(Role::height, Role::out_height);
  finder.assign(Role::pixels, Role::out_pixels);
  finder.assign(Role::channels, Role::out_channels);
  finder.assign(Role::input_stride, Role::output_stride);
  finder.assign_pitches();
}

}  // namespace lumascope::infer
