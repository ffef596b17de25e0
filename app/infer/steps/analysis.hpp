#pragma once

// How a bare kernel is read. The survey runs it on a small square image, and again with each whole
// number made larger in turn. The steps after it turn what was seen into a Reading. They fall back
// on names and types where the accesses leave a choice, or where the emulator cannot run it.

#include "infer/entry.hpp"
#include "infer/probe/effect.hpp"
#include "infer/probe/setting.hpp"

namespace lumascope::infer {

/// On a square, a kernel that mixes up its sides is still read as its author meant it.
inline constexpr int kSurveySide = 32;
inline constexpr int kSurveyPixels = kSurveySide * kSurveySide;

using Leaves = std::vector<Argument*>;

/// What is known of one leaf, beyond what a Reading keeps.
struct Evidence {
  Type sample;          ///< Of a pointer. It has one lane, unless it is a texture's.
  bool is_sum = false;  ///< Of an output: it is a histogram or the like.
  PixelFormat format;   ///< Of an image, to go by the accesses alone.
  /// Of a whole number, on each leaf.
  std::vector<Effect> effects;
  bool acts_on_batches = false;     ///< Those effects show only with several images.
  const Argument* owner = nullptr;  ///< The pointer whose side, pitch or the like it is.
};

/// A reading in the making, with the evidence that its steps share.
struct Analysis {
  Analysis(const Program& whole, Entry chosen, LaunchFlags given, const KernelCode& compiled);

  int index_of(const Argument& leaf) const {
    return static_cast<int>(&leaf - reading.arguments.data());
  }
  Evidence& about(const Argument& leaf) { return evidence[index_of(leaf)]; }
  const Evidence& about(const Argument& leaf) const { return evidence[index_of(leaf)]; }
  const Touches& touches(const Argument& leaf) const { return trace.of_leaf[index_of(leaf)]; }
  const Effect& effect(const Argument& number, const Argument& on) const {
    return about(number).effects[index_of(on)];
  }

  Leaves leaves_where(const std::function<bool(const Argument&)>& test);
  Leaves leaves_with(Role role);
  /// The pointers to what it reads, with the source first, and to what it writes.
  Leaves inputs();
  Leaves outputs();
  bool is_given(const Argument& leaf) const { return flags.arguments.contains(leaf.name); }
  /// Whether the code names it anywhere but in its declaration.
  bool uses(const Argument& leaf) const;
  /// Those of the flags, and then those of the file's own launch.
  Arguments values() const;
  /// Whether more of the work gets done if the number is larger.
  bool bounds(const Argument& number) const;
  /// The same, for a number that counts neither channels nor images.
  bool bounds_pixels(const Argument& number) const {
    return number.role != Role::channels && number.role != Role::batch && bounds(number);
  }
  /// Whether a table has room for no more than an alpha's weight besides the colours'.
  bool may_hold_weights(const Argument& table) const;
  /// The bytes that a pitch counts in, to go by how it moves an image.
  double unit_of(const Argument& pitch, const Argument& image) const;
  /// From one row of an image to the next in the survey, if the kernel is told that. Otherwise 0.
  std::int64_t pitch_of(const Argument& image) const;

  /// Tells the prober what is now known of the leaves.
  void describe_leaves();
  /// What the file's own launch passes for a parameter. Empty if there is no such thing.
  Tokens own_argument(const Argument& leaf) const;
  /// Has the reading say why its format is in doubt, unless --pixels has settled that.
  void doubt_format(std::string reason);

  const Program& program;
  Entry entry;
  LaunchFlags flags;
  std::shared_ptr<Prober> prober;
  std::vector<Token> code;  ///< Of the kernel and all that it uses.
  Reading reading;
  std::vector<Evidence> evidence;
  Arguments own_values;  ///< What the file's launch, or else the declaration, passes.

  Probe survey;
  Trace trace;  ///< Of the survey.
  /// The pointer whose accesses show how far the work goes: a picture that it writes, if it can be.
  const Argument* primary = nullptr;
  bool has_batch_in_z = false;
  /// The survey's accesses end where its image does, so their extent tells the size of a pixel.
  bool ends_with_image = false;
  /// The output is of another size than the input, and this is a likely one.
  std::string out_size_example;
  /// From one pixel's result to the next, even where that is a mistake and the output is plain
  /// gray.
  int samples_between_stores = 1;
};

// The steps, in their order.
void run_survey(Analysis& analysis);
void find_pointer_roles(Analysis& analysis);
void find_number_roles(Analysis& analysis);
/// Which image each side, count and pitch is of.
void find_owners(Analysis& analysis);
/// The format of each pointer by itself.
void find_pixel_layout(Analysis& analysis);
/// Puts pointers together as the planes of images, and gives the formats and the ports.
void find_images(Analysis& analysis);
/// Whether it is meant for a gray conversion, however broken.
void find_operation(Analysis& analysis);
/// For the leaves that are left. It throws with the flags to add, if any of them has no value.
void find_values(Analysis& analysis);
/// The order of a gray's colours, and its weights.
void find_colour(Analysis& analysis);
/// Throws if a count may be of something else than pixels.
void check_counts(Analysis& analysis);
void find_tiling(Analysis& analysis);
void find_own_grid(Analysis& analysis);

// For several of the steps.
/// Runs the survey once more, with each leaf in the role that it now has.
void repeat_survey(Analysis& analysis);
/// Makes the formats blue first where names say so. A gray's weights tell more than that.
void name_colour_orders(Analysis& analysis);
/// By --block, or else by the file's own launch.
std::optional<Sides> stated_block(const Analysis& analysis);
/// The role that a whole number's name speaks for.
Role role_by_name(const Argument& number);
/// The image that a number is named after, as `src.step` and `uv_pitch` are. Null if there is none.
const Argument* owner_by_name(Analysis& analysis, const Argument& number);
/// The named set of weights whose numbers stand in this code.
std::optional<Weights> weights_in(Tokens code);
/// Whether its code has such weights, or its name says that it makes a gray.
bool has_signs_of_gray(const Analysis& analysis);

}  // namespace lumascope::infer
