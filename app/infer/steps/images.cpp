// From pointers to images: which are the planes of one, and which are further inputs and outputs.

#include <set>

#include "infer/names.hpp"
#include "infer/plane_pitches.hpp"
#include "infer/probe/footprint.hpp"
#include "infer/steps/coverage.hpp"

namespace lumascope::infer {
namespace {

/// The pointers on one side, the first image's format, and whether they are the outputs.
struct Side {
  Leaves pointers;
  PixelFormat& format;
  Encoding& encoding;
  bool is_output;
};

/// Gives each of three planes its number by its name, if those are three colours.
bool number_by_colour(std::span<Argument* const> planes) {
  std::set<std::optional<int>> colours;
  for (const Argument* plane : planes) colours.insert(colour_named(plane->name));
  const bool are_named = colours.size() == 3 && !colours.contains(std::nullopt);
  for (int i = 0; i < 3; ++i)
    planes[i]->plane = are_named ? colour_named(planes[i]->name).value_or(i) : i;
  return are_named;
}

Packing packing_by_use(Analysis& analysis, const Side& side) {
  const auto samples = [&](std::size_t i) {
    return i < side.pointers.size()
               ? coverage_of(analysis, *side.pointers[i], side.is_output).samples
               : 0;
  };
  const bool is_texture = side.pointers[0]->handle == Argument::Handle::texture;
  const bool is_wide = side.format.type == SampleType::u16;
  // A gray with a wrong index can cover its input just as these do.
  const bool may_be_gray = analysis.reading.formats.output.channels() == 1 &&
                           analysis.outputs().size() == 1 && weights_in(analysis.code) &&
                           !has_part(analysis.entry.name, {"yuv", "nv12", "i420"});
  if (may_be_gray || (side.format.type != SampleType::u8 && !is_wide && !is_texture))
    return Packing::none;
  const Packing paired = is_wide ? Packing::p010 : Packing::nv12;
  if (is_near(2 * samples(1), samples(0), 1.2)) return paired;
  if (is_near(4 * samples(1), samples(0), 1.2) && is_near(samples(1), samples(2), 1.1) && !is_wide)
    return Packing::i420;
  // A kernel that resamples may read any part of its image.
  const bool is_partial = analysis.reading.find(Role::out_width) != nullptr && !side.is_output &&
                          coverage_of(analysis, *side.pointers[0], false).step > 2 &&
                          !has_part(analysis.entry.name, {"yuy", "nv12"});
  if (!analysis.ends_with_image || is_partial || !analysis.out_size_example.empty())
    return Packing::none;
  const bool is_named_i420 = !is_wide && has_part(analysis.entry.name, {"i420", "420p", "yv12"});
  // With half the pitch, every other row of chroma lies in what seems to be padding.
  if (is_named_i420 &&
      is_near(coverage_of(analysis, *side.pointers[0], side.is_output).rows, 1.5, 1.15))
    return Packing::i420;
  if (is_near(samples(0), 2, 1.1) && !is_wide && analysis.reading.has_bounds_check)
    return Packing::yuyv;
  if (!is_near(samples(0), 1.5, 1.15)) return Packing::none;
  Touches chroma = analysis.touches(*side.pointers[0]);
  std::erase_if(chroma, [](const Touch& touch) { return touch.offset < kSurveyPixels; });
  const bool is_apart =
      analysis.pitch_of(*side.pointers[0]) == 0 && count_planes(chroma, kSurveyPixels / 4) > 1;
  return is_named_i420 || (is_apart && !is_wide) ? Packing::i420 : paired;
}

bool has_three_planes(Analysis& analysis, const Side& side) {
  const auto is_plane_like = [&](const Argument* one) {
    const Evidence& about = analysis.about(*one);
    return about.format == analysis.about(*side.pointers[0]).format && !about.is_sum;
  };
  if (side.pointers.size() < 3 ||
      !std::ranges::all_of(side.pointers | std::views::take(3), is_plane_like))
    return false;
  const std::optional<Formats>& asked = analysis.flags.formats;
  if (asked && (side.is_output ? asked->output : asked->input).planar) return true;
  if (side.format.channels() > 1 && analysis.prober->why_not().empty()) return false;
  const auto is_colour = [](const Argument* one) {
    return is_plane(one->role) || colour_named(one->name);
  };
  if (std::ranges::all_of(side.pointers | std::views::take(3), is_colour)) return true;
  return side.is_output
             ? analysis.reading.formats.input.channels() >= 3 && (!asked || asked->suit_gray())
             : !asked && has_signs_of_gray(analysis);
}

/// Gives how many of the side's pointers are of its first image.
std::size_t gather_planes(Analysis& analysis, Side& side) {
  const std::optional<Formats>& asked = analysis.flags.formats;
  const Leaves& pointers = side.pointers;
  side.encoding =
      asked ? (side.is_output ? asked->output_encoding : asked->input_encoding)
            : Encoding{analysis.about(*pointers[0]).is_sum ? Packing::none
                                                           : packing_by_use(analysis, side)};
  if (!side.encoding.is_plain()) {
    side.format = {ChannelOrder::gray,
                   side.encoding.packing == Packing::p010 ? SampleType::u16 : SampleType::u8};
    const std::size_t planes = side.encoding.planes({2, 2}).size();
    const bool is_whole = pointers.size() < planes ||
                          coverage_of(analysis, *pointers[0], side.is_output).samples > 1.3;
    for (std::size_t i = 1; i < planes && !is_whole; ++i) pointers[i]->plane = static_cast<int>(i);
    if (planes == 3 && !is_whole && has_word(pointers[1]->name, {"v", "cr"}))
      std::swap(pointers[1]->plane, pointers[2]->plane);
    for (Argument* plane : pointers | std::views::take(is_whole ? 1 : planes))
      plane->sampling.gives_unit_values =
          plane->handle == Argument::Handle::texture && plane->type.is_floating();
    return is_whole ? 1 : planes;
  }
  if (!has_three_planes(analysis, side)) return 1;
  const std::span planes = std::span(pointers).first(3);
  const bool are_given = std::ranges::all_of(planes, is_plane, &Argument::role);
  const bool are_named = are_given || number_by_colour(planes);
  for (Argument* plane : planes) {
    if (are_given) plane->plane = static_cast<int>(plane->role) - static_cast<int>(Role::red);
    if (plane->role == Role::input)
      plane->role = std::array{Role::red, Role::green, Role::blue}.at(plane->plane);
    plane->is_guess = !are_named;
  }
  side.format = {ChannelOrder::rgb, side.format.type, true};
  return 3;
}

PixelFormat with_named_order(PixelFormat format, std::string_view name,
                             bool is_blue_first = false) {
  if (format.channels() > 1 && (is_blue_first || has_part(name, {"bgr"})))
    format.order = format.has_alpha() ? ChannelOrder::bgra : ChannelOrder::bgr;
  return format;
}

Ports::Input::Sizing sizing_of(Analysis& analysis, const Argument& input) {
  using enum Ports::Input::Sizing;
  Ports::Input::Sizing sizing = as_input;
  for (const Argument& number : analysis.reading.arguments) {
    if (analysis.about(number).owner == &input &&
        (number.role == Role::width || number.role == Role::size))
      return own;
    if (number.role == Role::out_width &&
        analysis.effect(number, input).move == Effect::Move::by_row)
      sizing = as_output;
  }
  return sizing;
}

void fill_ports(Analysis& analysis, std::span<Argument* const> more_inputs,
                std::span<Argument* const> more_outputs) {
  Ports& ports = analysis.reading.ports;
  for (Argument* input : more_inputs) {
    ports.more_inputs.push_back({input->name,
                                 with_named_order(analysis.about(*input).format, input->name),
                                 sizing_of(analysis, *input)});
    input->image = static_cast<int>(ports.more_inputs.size());
  }
  const Argument& first = *analysis.outputs().front();
  ports.outputs = {{.name = first.name, .is_picture = !analysis.about(first).is_sum}};
  for (Argument* output : more_outputs) {
    output->image = static_cast<int>(ports.outputs.size());
    ports.outputs.push_back({.name = output->name,
                             .format = analysis.about(*output).format,
                             .is_picture = !analysis.about(*output).is_sum});
  }
  for (Argument& leaf : analysis.reading.arguments) {
    ports.names.push_back(leaf.name);
    for (const char* part : {"filter", "address", "coordinates"}) {
      if (leaf.handle == Argument::Handle::texture)
        ports.names.push_back(formatted("{}.{}", leaf.name, part));
    }
    const Argument* owner = analysis.about(leaf).owner;
    if (owner == nullptr) continue;
    leaf.image = owner->image;
    leaf.plane = owner->plane;
  }
  share_out_planes(
      analysis.reading.arguments, analysis.reading.formats,
      [&](const Argument& pitch) { return owner_by_name(analysis, pitch) != nullptr; });
  ports.takes_batches = analysis.has_batch_in_z || analysis.reading.find(Role::batch) != nullptr;
}

/// With only one pair of sides and an output of another size, the pair is the output's if just so
/// many pixels are written.
void settle_lone_sides(Analysis& analysis) {
  Reading& reading = analysis.reading;
  const std::optional<OutSize>& rule = analysis.flags.out_size;
  const Argument& output = *analysis.outputs().front();
  const bool has_two_pairs =
      reading.find(Role::out_width) != nullptr || reading.find(Role::out_size) != nullptr;
  if (!rule || has_two_pairs || analysis.about(output).is_sum ||
      *rule == OutSize::parse("height,width"))
    return;
  const Touches stores = stores_among(analysis.touches(output));
  // A quarter of the pixels with four samples each are as many samples as a whole gray image has.
  const std::optional<Formats>& asked = analysis.flags.formats;
  const bool is_asked = asked && asked->output_encoding.is_plain() && !asked->output.planar;
  const int channels = (is_asked ? asked->output : analysis.about(output).format).channels();
  const bool fills_square = count_pieces(stores, bytes_of(reading.formats.output.type)) ==
                            std::int64_t{kSurveyPixels} * channels;
  for (const auto& [side, out_side] : {std::pair{Role::width, Role::out_width},
                                       {Role::height, Role::out_height},
                                       {Role::size, Role::out_size}}) {
    for (Argument* number : analysis.leaves_with(side)) {
      const Role named = has_part(number->name, {"crop", "roi", "target", "new"})
                             ? Role::output
                             : side_named(stem_of(number->name));
      if (!analysis.is_given(*number) && number->image == 0 &&
          (named == Role::output || (named == Role::unknown && fills_square)))
        number->role = out_side;
    }
  }
}

}  // namespace

void find_images(Analysis& analysis) {
  Formats& formats = analysis.reading.formats;
  Side in{analysis.inputs(), formats.input, formats.input_encoding, false};
  Side out{analysis.outputs(), formats.output, formats.output_encoding, true};
  const std::size_t input_planes = gather_planes(analysis, in);
  const std::size_t output_planes = gather_planes(analysis, out);
  fill_ports(analysis, std::span(in.pointers).subspan(input_planes),
             std::span(out.pointers).subspan(output_planes));
  settle_lone_sides(analysis);
}

void name_colour_orders(Analysis& analysis) {
  Formats& formats = analysis.reading.formats;
  // A name such as `bgr2rgb` has the input's order first and the output's last.
  const std::string& kernel = analysis.entry.kernel->names.front();
  const std::string_view start = std::string_view(kernel).substr(0, 3);
  const std::string_view end =
      std::string_view(kernel).substr(kernel.size() - std::min<std::size_t>(kernel.size(), 4));
  formats.input =
      with_named_order(formats.input, analysis.inputs().front()->name, has_part(start, {"bgr"}));
  const bool keeps_order = formats.input.is_blue_first() && !has_part(kernel, {"rgb"}) &&
                           !has_part(analysis.outputs().front()->name, {"rgb"});
  formats.output = with_named_order(formats.output, analysis.outputs().front()->name,
                                    keeps_order || has_part(end, {"bgr"}));
}

}  // namespace lumascope::infer
