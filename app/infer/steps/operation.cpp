// Whether a kernel is meant for a gray conversion. One that is plainly not is only shown, so a
// broken gray has to count as a gray, or it would never fail.

#include <set>

#include "image/samples.hpp"
#include "infer/names.hpp"
#include "infer/probe/footprint.hpp"
#include "infer/steps/coverage.hpp"

namespace lumascope::infer {
namespace {

using Samples = std::map<std::int64_t, float>;

bool is_named_for_gray(const Analysis& analysis) {
  const std::string& name = analysis.entry.kernel->names.front();
  return is_gray_named(name) &&
         !has_part(name, {"blur", "sobel", "edge", "gauss", "filter", "thresh", "hist", "resize"});
}

/// A third is in all sorts of code.
bool has_luma_weights(const Analysis& analysis) {
  const std::optional<Weights> weights = weights_in(analysis.code);
  return weights && weights->green > weights->red;
}

/// What the survey shows of how a kernel's result comes from its source.
class Operation {
 public:
  explicit Operation(Analysis& analysis)
      : analysis_(analysis),
        formats_(analysis.reading.formats),
        source_(*analysis.inputs().front()),
        output_(*analysis.outputs().front()),
        stores_(stores_among(analysis.touches(output_))),
        samples_(samples_stored(stores_, formats_.output.type)) {
    follow_one_row();
  }

  bool transposes() const { return rows_.size() > kSurveySide / 4 && columns_.size() <= 2; }

  /// Whether it writes more than one sample of each pixel.
  bool stores_several() const {
    const int pixel = formats_.output.step_bytes();
    return formats_.output.planar || std::ssize(samples_) > 3 * count_pieces(stores_, pixel) / 2;
  }

  bool may_be_gray() const {
    const bool has_signs = has_signs_of_gray(analysis_);
    if (stores_.empty()) return formats_.input.channels() > 1 || has_signs;
    const double reads = samples_read_for_a_pixel();
    // With `in[i]` for `in[3 * i]`, a gray covers no more of its input than of its output.
    if (formats_.input.channels() == 1) {
      const bool weighs_three = has_signs && reads > 2.5 && reads < 4.5 && rows_.size() < 3;
      return formats_.output.channels() == 1 && (weighs_three || has_luma_weights(analysis_));
    }
    if (is_named_for_gray(analysis_)) return true;
    const bool spreads = rows_.size() > 2 && !transposes();
    if (reads > 8.5 || (spreads && (!has_signs || mentions(analysis_.code, "__shared__"))))
      return false;
    if (formats_.output.channels() > 1 && stores_several()) return has_like_channels();
    return !is_mask();
  }

 private:
  std::int64_t row_bytes(const Argument& image, PixelFormat format) const {
    const std::int64_t pitch = analysis_.pitch_of(image);
    return pitch > 0 ? pitch : std::int64_t{kSurveySide} * format.step_bytes();
  }

  /// Finds where the result changes when one row of the source does.
  void follow_one_row() {
    const std::int64_t row =
        row_bytes(source_, formats_.input) / analysis_.about(source_).sample.lane_bytes;
    const int source = analysis_.index_of(source_);
    Probe probe = analysis_.survey;
    probe.contents = [=](int leaf, std::int64_t sample) {
      return noise_at(leaf,
                      leaf == source && sample / row == kSurveySide / 2 - 3 ? -sample : sample);
    };
    const Trace trace = analysis_.prober->run(probe);
    const std::int64_t out_row = row_bytes(output_, formats_.output);
    for (const auto& [index, value] : samples_stored(
             stores_among(trace.of_leaf[analysis_.index_of(output_)]), formats_.output.type)) {
      if (!samples_.contains(index) || samples_.at(index) == value || std::isnan(value)) continue;
      const std::int64_t offset = index * formats_.output.sample_bytes();
      rows_.insert(offset / out_row % kSurveySide);
      columns_.insert(offset % out_row / formats_.output.step_bytes());
    }
  }

  /// Each thread is counted by itself, since with a wrong index many may write one pixel.
  double samples_read_for_a_pixel() const {
    const auto count = [&](const Touches& touches, int piece_bytes) {
      std::map<int, Touches> of_thread;
      for (const Touch& touch : touches) {
        if (touch.block == stores_.front().block) of_thread[touch.thread].push_back(touch);
      }
      double pieces = 0;
      for (const Touches& own : of_thread | std::views::values)
        pieces += static_cast<double>(count_pieces(own, piece_bytes));
      return pieces;
    };
    const int planes = analysis_.outputs().size() == 1 ? formats_.output.planes() : 1;
    return planes *
           count(loads_among(analysis_.touches(source_)),
                 analysis_.about(source_).sample.lane_bytes) /
           count(stores_, formats_.output.step_bytes());
  }

  /// Whether two of the colours are equal in nearly every pixel that is neither black nor white.
  bool has_like_channels() const {
    const PixelFormat format = formats_.output;
    const Leaves planes = analysis_.outputs();
    std::array<Samples, 3> colours;
    for (int c = 0; c < 3; ++c) {
      if (planes.size() == 3) {
        colours[c] = samples_stored(stores_among(analysis_.touches(*planes[c])), format.type);
        continue;
      }
      const std::int64_t plane = row_bytes(output_, format) * kSurveySide / format.sample_bytes();
      for (const auto& [index, value] : samples_) {
        if ((format.planar ? index / plane : index % format.channels()) == c)
          colours[c][format.planar ? index % plane : index - c] = value;
      }
    }
    int alike = 0;
    int unlike = 0;
    for (const auto& [index, first] : colours[0]) {
      const float second = colours[1][index];
      const float third = colours[2][index];
      if (first == 0 || first == full_scale(format.type)) continue;
      ++(first == second || second == third || first == third ? alike : unlike);
    }
    return alike > 9 * unlike;
  }

  bool is_mask() const {
    std::set<float> levels;
    for (const float value : samples_ | std::views::values) levels.insert(value);
    return levels.size() == 2 && *levels.begin() == 0 &&
           *levels.rbegin() == full_scale(formats_.output.type);
  }

  Analysis& analysis_;
  const Formats& formats_;
  const Argument& source_;
  const Argument& output_;
  Touches stores_;
  Samples samples_;
  std::set<std::int64_t> rows_;
  std::set<std::int64_t> columns_;
};

/// Whether it has one image in and one out, and no table but for weights.
bool is_built_like_gray(Analysis& analysis) {
  const Reading& reading = analysis.reading;
  const Formats& formats = reading.formats;
  const bool has_table = std::ranges::any_of(reading.arguments, [&](const Argument& leaf) {
    return (leaf.role == Role::table || is_array(leaf)) && !analysis.may_hold_weights(leaf);
  });
  return reading.ports.more_inputs.empty() && reading.ports.outputs.size() == 1 &&
         reading.ports.outputs[0].is_picture && formats.input_encoding.is_plain() &&
         formats.output_encoding.is_plain() && analysis.out_size_example.empty() &&
         (!has_table || has_signs_of_gray(analysis));
}

/// Where the gray goes, if the kernel's own output is more than a plain gray image.
void lay_out_gray(Analysis& analysis, bool stores_several) {
  Reading& reading = analysis.reading;
  Formats& formats = reading.formats;
  ResultLayout& result = reading.result;
  if (formats.input.type == SampleType::i32 || formats.output.type == SampleType::i32)
    throw InputError("{} weighs samples of 32-bit integers, which no gray conversion takes",
                     reading.entry);
  if (formats.input.channels() == 1) formats.input.order = ChannelOrder::rgb;
  const int step = formats.output.planar ? 1 : formats.output.channels();
  analysis.samples_between_stores = step;
  result.planar = formats.output.planar;
  // One sample stored to a wide pixel of an output is more likely a wrong index than a design.
  result.step = stores_several || result.in_place ? step : 1;
  result.channels = result.planar || (result.step > 1 && stores_several) ? 3 : 1;
  if (result.step > 1 && step == formats.input.channels() &&
      reading.find(Role::channels) != nullptr)
    result.step = 0;
  formats.output = {ChannelOrder::gray, formats.output.type};
  const Argument& source = *analysis.inputs().front();
  if (formats.input.has_alpha() && source.type.lanes == 1 && has_word(source.name, {"rgb", "bgr"}))
    analysis.doubt_format("4 samples a pixel, to go by its indices, though the input is called " +
                          source.name);
}

/// Whether nothing but the output's width says how far the work goes.
bool has_one_out_side(const Analysis& analysis) {
  const Argument* side = analysis.reading.find(Role::out_width);
  const auto is_other_limit = [&](const Argument& one) {
    using enum Role;
    return one.role == out_height || one.role == out_pixels || one.role == out_size ||
           (one.role != out_width && analysis.bounds_pixels(one));
  };
  return side != nullptr && analysis.bounds(*side) && analysis.reading.has_bounds_check &&
         std::ranges::none_of(analysis.reading.arguments, is_other_limit);
}

/// Image wrappers bring a pair of sides each, which are equal unless the kernel resamples.
bool needs_out_size(Analysis& analysis) {
  const Argument& source = *analysis.inputs().front();
  return std::ranges::any_of(analysis.reading.arguments, [&](const Argument& side) {
    const bool is_side = side.role == Role::out_width || side.role == Role::out_size;
    const Argument* owner = is_side ? owner_by_name(analysis, side) : nullptr;
    const bool is_wrapped = owner != nullptr && owner->parameter == side.parameter;
    return is_side && side.image == 0 && (!is_wrapped || analysis.effect(side, source).scales());
  });
}

}  // namespace

bool has_signs_of_gray(const Analysis& analysis) {
  return is_named_for_gray(analysis) || has_luma_weights(analysis);
}

void find_operation(Analysis& analysis) {
  Reading& reading = analysis.reading;
  const LaunchFlags& flags = analysis.flags;
  const Operation operation(analysis);
  reading.makes_squares = has_one_out_side(analysis);
  if (needs_out_size(analysis) && analysis.out_size_example.empty()) {
    analysis.out_size_example = operation.transposes()  ? "height,width"
                                : reading.makes_squares ? "640x640"
                                                        : "640x360";
  }
  reading.is_plainly_no_gray = !is_built_like_gray(analysis) || !operation.may_be_gray();
  reading.makes_gray = flags.makes_gray() && (flags.weights || !reading.is_plainly_no_gray);
  if (reading.makes_gray) return lay_out_gray(analysis, operation.stores_several());

  // One whose rows are still as long as the input's has only mixed up x and y.
  const Argument* width = reading.find(Role::width);
  const bool keeps_rows =
      width != nullptr && analysis.effect(*width, *analysis.outputs().front()).scales();
  if (operation.transposes() && reading.is_plainly_no_gray && !keeps_rows)
    reading.own_out_size = OutSize::parse("height,width");
  if (reading.result.in_place) reading.formats.output = reading.formats.input;
  name_colour_orders(analysis);
  reading.formats = flags.formats.value_or(reading.formats);
  if (reading.result.in_place && reading.formats.input != reading.formats.output) {
    throw InputError(
        "{0} works in place, so it needs one format for both sides, as with --pixels {1}:{1}",
        reading.entry, to_string(reading.formats.input));
  }
  const PixelFormat output = reading.formats.output;
  analysis.samples_between_stores = output.planar ? 1 : output.channels();
}

}  // namespace lumascope::infer
