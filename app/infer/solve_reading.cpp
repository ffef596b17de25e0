#include "infer/solve_reading.hpp"

#include <cmath>

#include "infer/names.hpp"
#include "infer/plane_pitches.hpp"

namespace lumascope::infer {
namespace {

constexpr std::array kUsualRoles{Role::input, Role::output, Role::width, Role::height};

Signature usual_signature() {
  const Type pointer{.pointers = 1};
  const Type side{Type::Kind::integer, 4};
  return {{{"", pointer, "rgb"}, {"", pointer, "gray"}, {"", side, "width"}, {"", side, "height"}}};
}

[[noreturn]] void ask_for(const Argument& argument) {
  const char* example = argument.type.pointers > 0            ? "'[1,2,1]'"
                        : argument.type.is_floating()         ? "1.0"
                        : argument.declared.ends_with("bool") ? "true"
                                                              : "3";
  throw InputError(
      ErrorCode::missing_argument,
      formatted("cannot tell what to pass for {0} {1} of solve: say so, as with --arg {1}={2}",
                argument.declared, argument.name, example),
      argument.name);
}

bool says_output(std::string_view name) {
  return has_part(name, {"out", "dst", "dest", "target", "result", "gray", "grey"}) ||
         has_word(name,
                  {"new", "ow", "oh", "dw", "dh", "dpitch", "dstep", "opitch", "ostep", "ostride"});
}

void take_given(Argument& argument, const ArgumentValue& given) {
  const auto* role = std::ranges::find(kRoles, given.text, &Named<Role>::name);
  if (role != std::end(kRoles) && role->value < Role::table) {
    argument.role = role->value;
  } else if (argument.type.pointers == 0 || given.text == "0") {
    argument.role = Role::value;
  } else if (!given.image) {
    argument.role = Role::table;
  }
}

/// Tells the parameters of one `solve` apart.
class SolveReader {
 public:
  SolveReader(const Signature& signature, const Arguments& given, const Formats& formats)
      : given_(given), formats_(formats) {
    for (const Signature::Declared& declared : signature.parameters) {
      Argument& argument =
          all_.emplace_back(Argument{declared.name, declared.spelling, declared.type});
      argument.parameter = static_cast<int>(all_.size()) - 1;
      // A type from a header that was not read is most likely an image's, or else a side's.
      if (argument.type.kind == Type::Kind::unknown && argument.type.pointers == 0)
        argument.type = argument.parameter < 2 ? Type{.pointers = 1} : Type{Type::Kind::integer, 8};
      argument.type.is_unsigned =
          has_part(argument.declared, {"unsigned", "uint", "ushort", "uchar", "size_t"});
      if (has_part(argument.declared, {"stream_t"})) {
        argument.type.pointers = 1;
        argument.role = Role::value;
      }
      if (given.contains(argument.name)) take_given(argument, given.at(argument.name));
    }
  }

  Reading read() {
    settle_images();
    for (Argument& argument : all_) {
      if (argument.role == Role::unknown) settle_number(argument);
    }
    share_out_planes(all_, formats_,
                     [&](const Argument& pitch) { return owner_of(pitch) != nullptr; });
    settle_usual_sides();
    for (const Argument& argument : all_) {
      if (argument.role == Role::unknown) ask_for(argument);
      if (argument.type.pointers == 0 && argument.type.lanes > 1) {
        throw InputError(
            "solve takes {} {}, but only pointers and single numbers can be passed to it",
            argument.declared, argument.name);
      }
    }
    return {.entry = "solve", .formats = formats_, .makes_gray = false, .arguments = all_};
  }

 private:
  std::vector<Argument*> pointers_with(Role role) {
    std::vector<Argument*> found;
    for (Argument& argument : all_) {
      if (argument.type.pointers > 0 && argument.role == role) found.push_back(&argument);
    }
    return found;
  }

  void settle_images() {
    for (Argument* pointer : pointers_with(Role::unknown)) {
      if (given_.contains(pointer->name)) continue;
      if (has_word(pointer->name, {"filter", "kernel", "weights", "lut", "table", "coeffs",
                                   "coefficients", "mean", "std", "matrix", "taps"}))
        ask_for(*pointer);
    }
    const std::vector<Argument*> open = pointers_with(Role::unknown);
    const bool has_const =
        std::ranges::any_of(open, [](Argument* one) { return one->type.is_const; });
    for (Argument* pointer : open) {
      // `gray` and `rgb` say nothing here, since either may be the input of another operation.
      const bool is_input =
          pointer->type.is_const || given_.contains(pointer->name) ||
          (!has_const && (has_word(pointer->name, {"in", "input", "src", "source"}) ||
                          (pointers_with(Role::input).empty() &&
                           !has_word(pointer->name, {"out", "output", "dst"}))));
      pointer->role = is_input ? Role::input : Role::output;
    }
    if (pointers_with(Role::input).empty() || pointers_with(Role::output).empty())
      throw InputError(
          "solve must take a pointer to its input, and one that is not const to its output");

    std::vector<Argument*> inputs = pointers_with(Role::input);
    std::ranges::stable_partition(inputs, [&](Argument* one) {
      return !given_.contains(one->name) || !given_.at(one->name).image;
    });
    number_images(inputs, formats_.input, formats_.input_encoding);
    number_images(pointers_with(Role::output), formats_.output, formats_.output_encoding);
  }

  /// As many pointers as the format has planes are those planes. Any more are further images.
  static void number_images(const std::vector<Argument*>& pointers, PixelFormat format,
                            Encoding encoding) {
    const std::size_t planes =
        encoding.is_plain() ? format.planes() : encoding.planes({2, 2}).size();
    const std::size_t of_first = pointers.size() >= planes ? planes : 1;
    for (std::size_t i = 0; i < pointers.size(); ++i)
      (i < of_first ? pointers[i]->plane : pointers[i]->image) =
          static_cast<int>(i < of_first ? i : i - of_first + 1);
  }

  /// The image whose pointer's name a number's name starts with, as in `overlay_width`.
  const Argument* owner_of(const Argument& number) const {
    const Argument* owner = nullptr;
    for (const Argument& pointer : all_) {
      const bool is_image = pointer.role == Role::input || pointer.role == Role::output;
      if (is_image && pointer.name.size() > 1 && number.name.starts_with(pointer.name) &&
          (owner == nullptr || pointer.name.size() > owner->name.size()))
        owner = &pointer;
    }
    return owner;
  }

  void settle_number(Argument& number) const {
    if (has_word(number.name, {"batch", "frames", "images"}) &&
        !has_part(number.name, {"stride"})) {
      number.role = Role::batch;
      return;
    }
    const Argument* owner = owner_of(number);
    const bool is_outputs =
        owner != nullptr ? owner->role == Role::output : says_output(number.name);
    number.image = owner != nullptr ? owner->image : 0;
    switch (number_named(number.name)) {
      case Role::width: number.role = is_outputs ? Role::out_width : Role::width; break;
      case Role::height: number.role = is_outputs ? Role::out_height : Role::height; break;
      case Role::pixels: number.role = is_outputs ? Role::out_pixels : Role::pixels; break;
      case Role::channels: number.role = is_outputs ? Role::out_channels : Role::channels; break;
      case Role::input_pitch: settle_pitch(number, is_outputs, owner); break;
      default: break;
    }
  }

  void settle_pitch(Argument& pitch, bool is_outputs, const Argument* owner) const {
    const PixelFormat format = is_outputs ? formats_.output : formats_.input;
    // A pitch is in bytes, as CUDA has it. A stride of wider samples is as often in those.
    if (format.sample_bytes() > 1 && !has_part(pitch.name, {"pitch", "byte"})) ask_for(pitch);
    if (has_word(pitch.name, {"batch", "frame", "image"})) {
      pitch.role = is_outputs ? Role::output_stride : Role::input_stride;
      return;
    }
    pitch.role = is_outputs ? Role::output_pitch : Role::input_pitch;
    if (owner != nullptr) pitch.plane = owner->plane;
  }

  /// Names that say nothing leave the two numbers of the usual four parameters in their order.
  void settle_usual_sides() {
    if (all_.size() != kUsualRoles.size() || all_[2].type.pointers + all_[3].type.pointers > 0)
      return;
    for (const int i : {2, 3}) {
      const Role other = all_[5 - i].role;
      if (all_[i].role != Role::unknown || other == Role::value || other == Role::pixels) continue;
      all_[i].role = other == Role::width ? Role::height : Role::width;
    }
  }

  const Arguments& given_;
  const Formats& formats_;
  std::vector<Argument> all_;
};

/// Of a further image, by what its pointer points to. A plain number is taken for a sample of an
/// image like `usual`.
PixelFormat format_behind(const Argument& pointer, PixelFormat usual) {
  const Type& type = pointer.type;
  if (type.lanes == 3 || type.lanes == 4)
    usual = {type.lanes == 3 ? ChannelOrder::rgb : ChannelOrder::rgba, usual.type};
  if (has_word(pointer.name, {"mask", "alpha", "depth"})) usual = {ChannelOrder::gray, usual.type};
  if (type.kind == Type::Kind::real) usual.type = SampleType::f32;
  if (type.kind == Type::Kind::half) usual.type = SampleType::f16;
  if (type.kind == Type::Kind::bfloat) usual.type = SampleType::bf16;
  if (type.kind == Type::Kind::integer && type.lane_bytes != usual.sample_bytes())
    usual.type = type.lane_bytes == 1   ? SampleType::u8
                 : type.lane_bytes == 2 ? SampleType::u16
                                        : SampleType::i32;
  if (type.kind == Type::Kind::integer && usual.type == SampleType::f32)
    usual.type = SampleType::i32;
  return usual;
}

Arguments with_kinds(const Reading& solve, Arguments arguments) {
  for (const Argument& argument : solve.arguments) {
    const auto given = arguments.find(argument.name);
    if (given == arguments.end() || argument.role < Role::table) continue;
    ArgumentValue& value = given->second;
    using Kind = ArgumentValue::Kind;
    value.kind = argument.type.is_floating()           ? Kind::real
                 : argument.declared.ends_with("bool") ? Kind::truth
                                                       : Kind::whole;
    const auto is_fraction = [](double number) { return number != std::trunc(number); };
    if (value.kind != Kind::real && std::ranges::any_of(value.numbers, is_fraction))
      throw InputError("--arg: {} is a {}, which cannot hold {}", argument.name, argument.declared,
                       value.text);
  }
  return arguments;
}

}  // namespace

Reading read_solve(const Signature& signature, const Arguments& arguments, const Formats& formats) {
  return SolveReader(signature.parameters.empty() ? usual_signature() : signature, arguments,
                     formats)
      .read();
}

bool has_usual_parameters(const Reading& solve) {
  return std::ranges::equal(solve.arguments, kUsualRoles, {}, &Argument::role);
}

void require_types(const Reading& solve) {
  Signature images;
  for (const Role role : {Role::input, Role::output}) {
    const auto first = std::ranges::find_if(
        solve.arguments, [&](const Argument& one) { return one.role == role && one.image == 0; });
    if (first == solve.arguments.end()) return;
    images.parameters.push_back({first->declared, first->type});
  }
  if (images.suits(solve.formats)) return;
  throw InputError(
      "solve reads a {} and writes a {}, which are not {}: say what they hold, as with --pixels "
      "rgb8:rgb8",
      images.parameters[0].spelling, images.parameters[1].spelling, to_string(solve.formats));
}

void describe_passing(const Reading& solve, LaunchPlan& plan) {
  for (const Argument& argument : solve.arguments) {
    const bool is_float = argument.type.pointers == 0 && argument.type.kind == Type::Kind::real;
    plan.description += is_float ? 'f' : 'i';
    std::string& bytes = plan.parameters.at(argument.parameter);
    const bool is_negative = !is_float && !argument.type.is_unsigned && (bytes.back() & 0x80) != 0;
    bytes.resize(8, is_negative ? '\xFF' : '\0');
  }
}

void describe_solve(const Reading& solve, const Formats& formats, Contract& contract) {
  Ports& ports = contract.ports;
  for (const Argument& argument : solve.arguments) {
    ports.names.push_back(argument.name);
    ports.takes_batches |= argument.role == Role::batch;
    if (argument.role == Role::input && argument.image > 0) {
      ports.more_inputs.resize(std::max<std::size_t>(ports.more_inputs.size(), argument.image));
      ports.more_inputs[argument.image - 1] = {argument.name,
                                               format_behind(argument, formats.input)};
    }
    if (argument.role != Role::output || argument.plane > 0) continue;
    if (argument.image > 0)
      ports.outputs.push_back({.format = format_behind(argument, formats.output)});
    ports.outputs.back().name = argument.name;
    if (argument.image > 0 && ports.outputs.back().format.type == SampleType::i32)
      ports.outputs.back().format.order = ChannelOrder::gray;
  }
  for (const Argument& side : solve.arguments) {
    if (side.role == Role::width && side.image > 0)
      ports.more_inputs.at(side.image - 1).sizing = Ports::Input::Sizing::own;
  }
  contract.is_plainly_no_gray = !ports.more_inputs.empty() || ports.outputs.size() > 1;
  contract.fill_arguments = std::make_shared<ArgumentFiller>(std::bind_front(with_kinds, solve));
}

}  // namespace lumascope::infer
