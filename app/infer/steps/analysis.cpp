#include "infer/steps/analysis.hpp"

#include <cmath>
#include "infer/host_formulas.hpp"
#include "infer/names.hpp"
#include "infer/probe/footprint.hpp"
#include "infer/probe/leaves.hpp"
#include "infer/source/extract.hpp"

namespace lumascope::infer {
namespace {

constexpr Named<Sampling::Filter> kFilters[] = {{"point", Sampling::Filter::point},
                                                {"linear", Sampling::Filter::linear}};
constexpr Named<Sampling::Address> kAddresses[] = {{"clamp", Sampling::Address::clamp},
                                                   {"border", Sampling::Address::border},
                                                   {"wrap", Sampling::Address::wrap},
                                                   {"mirror", Sampling::Address::mirror}};
constexpr Named<bool> kCoordinates[] = {{"pixel", false}, {"unit", true}};

/// From `--arg NAME=VALUE`.
void take_meaning(Argument& leaf, const ArgumentValue& given) {
  const bool is_pointer = leaf.type.pointers > 0;
  const auto* role = std::ranges::find(kRoles, given.text, &Named<Role>::name);
  if (role != std::end(kRoles) && role->value != Role::value) {
    const bool is_for_pointer =
        is_read(role->value) || role->value == Role::output || role->value == Role::table;
    if (role->value != Role::weights && is_for_pointer != is_pointer) {
      throw InputError("--arg: {} is {} pointer, so it cannot be the {}", leaf.name,
                       is_for_pointer ? "no" : "a", given.text);
    }
    leaf.role = role->value;
  } else if (!is_pointer || given.text == "0") {
    leaf.role = Role::value;
  } else if (given.is_table() && (given.file.empty() || given.shape.size() == 1)) {
    // A file with more axes may as well hold an image, which its use will tell.
    leaf.role = Role::table;
  } else if (given.file.empty()) {
    throw InputError("--arg: {} is a pointer, so it takes a role, a table, a file, or 0 for null",
                     leaf.name);
  }
}

void take_sampling(Argument& texture, const Arguments& given) {
  const auto take = [&](const char* part, const auto& table, auto& setting) {
    if (const auto word = given.find(formatted("{}.{}", texture.name, part)); word != given.end())
      setting = parse_name(table, word->second.text, formatted("choice of {}", part));
  };
  take("filter", kFilters, texture.sampling.filter);
  take("address", kAddresses, texture.sampling.address);
  take("coordinates", kCoordinates, texture.sampling.has_unit_coordinates);
}

/// The type that `tex2D<uchar4>(name, ...)` asks for. A device function may have another name for
/// the texture, so any fetch will do if none has this one.
Type fetched_type(Argument& texture, const Analysis& analysis) {
  std::optional<Type> found;
  const std::vector<Parameter> open =
      analysis.entry.kernel->template_parameters.value_or(std::vector<Parameter>{});
  const std::vector<Tokens> filled = split(analysis.entry.template_arguments);
  for (Cursor cursor(analysis.code); !cursor.at_end();) {
    const std::string& call = cursor.next().text;
    if (!has_part(call, {"tex1d", "tex2d"}) || cursor.peek() != "<") continue;
    std::string type = spell(cursor.take_bracketed());
    for (std::size_t i = 0; i < std::min(open.size(), filled.size()); ++i)
      type = type == open[i].name ? spell(filled[i]) : type;
    const bool is_its = mentions(cursor.take_bracketed(), field_name(texture.name));
    if (found && !is_its) continue;
    found = analysis.program.types.named(type);
    texture.sampling.is_flat = call == "tex1Dfetch";
  }
  Type type = found && found->kind != Type::Kind::unknown ? *found : Type{Type::Kind::real, 4};
  type.pointers = 1;
  return type;
}

int count_dimensions(Tokens code) {
  int dimensions = mentions(code, "thread_index") || mentions(code, "group_index") ? 2 : 1;
  for (std::size_t i = 0; i + 2 < code.size(); ++i) {
    if (is_one_of(code[i].text, {"threadIdx", "blockIdx"}) &&
        is_one_of(code[i + 2].text, {"y", "z"}))
      dimensions = std::max(dimensions, code[i + 2] == "y" ? 2 : 3);
  }
  return dimensions;
}

/// One number, or one for each lane of `make_float3(1, 2, 3)`.
std::optional<ArgumentValue> own_value_of(const Argument& leaf, const Analysis& analysis) {
  const Declaration& kernel = *analysis.entry.kernel;
  if (leaf.type.pointers > 0 || !leaf.symbol.empty() || leaf.name != field_name(leaf.name))
    return std::nullopt;
  const Tokens passed = analysis.own_argument(leaf);
  const std::optional<HostLaunch>& launch = analysis.entry.launch;
  HostFormulas formulas(analysis.program, launch && !passed.empty() ? *launch->function : kernel);
  std::vector<Tokens> lanes{passed.empty() ? kernel.parameters[leaf.parameter].default_value
                                           : passed};
  if (leaf.type.lanes > 1) {
    Cursor cursor(formulas.origin_of(lanes.front()));
    if (cursor.peek().is_word()) cursor.next();
    lanes = split(cursor.take_bracketed());
  }
  Sentences numbers;
  for (const Tokens lane : lanes) {
    const std::optional<double> number = formulas.constant(lane);
    if (!number) return std::nullopt;
    numbers.push_back(formatted("{}", leaf.type.is_floating() ? *number : std::trunc(*number)));
  }
  if (std::ssize(numbers) != leaf.type.lanes) return std::nullopt;
  return ArgumentValue::parse(numbers.size() > 1 ? "[" + join(numbers, ",") + "]" : numbers[0]);
}

}  // namespace

Analysis::Analysis(const Program& whole, Entry chosen, LaunchFlags given,
                   const KernelCode& compiled)
    : program(whole),
      entry(std::move(chosen)),
      flags(std::move(given)),
      prober(std::make_shared<Prober>(compiled)) {
  for (const Declaration* one : needs_of(*entry.kernel, program))
    std::ranges::copy(one->tokens, std::back_inserter(code));
  reading.dimensions = count_dimensions(code);
  if (reading.dimensions == 1 && mentions(code, "thread_rank")) prober->keep_to_one_axis();
  reading.entry = entry.name;
  reading.has_own_launch = entry.launch.has_value();
  reading.arguments = find_leaves(program, entry, prober->module(), compiled.symbol);
  for (Argument& leaf : reading.arguments) {
    if (is_given(leaf)) take_meaning(leaf, flags.arguments.at(leaf.name));
    if (const std::optional<ArgumentValue> own = own_value_of(leaf, *this))
      own_values[leaf.name] = *own;
    Type sample = leaf.type.lane();
    if (leaf.handle == Argument::Handle::texture) {
      take_sampling(leaf, flags.arguments);
      sample = leaf.type = fetched_type(leaf, *this);
      sample.pointers = 0;
    }
    evidence.push_back(
        {.sample = sample, .effects = std::vector<Effect>(reading.arguments.size())});
  }
  describe_leaves();
}

Leaves Analysis::leaves_where(const std::function<bool(const Argument&)>& test) {
  Leaves found;
  for (Argument& leaf : reading.arguments) {
    if (test(leaf)) found.push_back(&leaf);
  }
  return found;
}

Leaves Analysis::leaves_with(Role role) {
  return leaves_where([&](const Argument& leaf) { return leaf.role == role; });
}

Leaves Analysis::inputs() {
  Leaves found = leaves_where([](const Argument& leaf) { return is_read(leaf.role); });
  std::ranges::stable_sort(found, {}, [&](const Argument* leaf) {
    const bool has_file = is_given(*leaf) && !flags.arguments.at(leaf->name).file.empty();
    return std::tuple(leaf->role != Role::in_place, has_file, is_overlay_named(leaf->name),
                      leaf->plane);
  });
  return found;
}

Leaves Analysis::outputs() {
  Leaves found = leaves_where([](const Argument& leaf) {
    return leaf.role == Role::output || leaf.role == Role::in_place;
  });
  std::ranges::stable_sort(found, {}, [&](const Argument* leaf) {
    return std::tuple(leaf->role != Role::in_place, about(*leaf).is_sum, leaf->plane);
  });
  return found;
}

bool Analysis::uses(const Argument& leaf) const {
  return std::ranges::count(code, field_name(leaf.name), &Token::text) > 1;
}

Arguments Analysis::values() const {
  Arguments all = flags.arguments;
  all.insert(reading.defaults.begin(), reading.defaults.end());
  all.insert(own_values.begin(), own_values.end());
  return all;
}

bool Analysis::bounds(const Argument& number) const {
  if (primary == nullptr) return false;
  const Effect& on_work = effect(number, *primary);
  return on_work.adds_touches && (on_work.wider_axes != 0 || on_work.added_bytes > 0);
}

bool Analysis::may_hold_weights(const Argument& table) const {
  return table.type.lanes <= 4 &&
         span_of(touches(table)).end <= std::int64_t{4} * table.type.lane_bytes;
}

double Analysis::unit_of(const Argument& pitch, const Argument& image) const {
  // A kernel that takes every other row moves by twice the unit, which is no sample and no pixel.
  const int sample = image.type.lane_bytes;
  const int widest = touches(image).empty() ? 1 : touches(image).front().bytes;
  const double step = effect(pitch, image).finest_step;
  double unit = 1;
  for (const int bytes :
       {sample, 3 * sample, 4 * sample, image.type.bytes(), widest > 4 ? widest : 1}) {
    if (step > 0 && std::fmod(step, bytes) == 0) unit = std::max<double>(unit, bytes);
  }
  return unit;
}

std::int64_t Analysis::pitch_of(const Argument& image) const {
  auto pitch = static_cast<double>(prober->row_bytes_of_handle(index_of(image), survey.size));
  for (const Argument& number : reading.arguments) {
    if (is_pitch(number.role) && effect(number, image).scales())
      pitch = std::max(pitch, survey.numbers[index_of(number)][0] * unit_of(number, image));
  }
  return static_cast<std::int64_t>(pitch);
}

void Analysis::describe_leaves() {
  std::vector<Type> samples;
  std::ranges::transform(evidence, std::back_inserter(samples), &Evidence::sample);
  prober->describe(reading.arguments, std::move(samples));
}

Tokens Analysis::own_argument(const Argument& leaf) const {
  const bool is_passed = entry.launch && leaf.symbol.empty() &&
                         leaf.name == field_name(leaf.name) &&
                         leaf.parameter < std::ssize(entry.launch->arguments);
  return is_passed ? entry.launch->arguments[leaf.parameter] : Tokens{};
}

void Analysis::doubt_format(std::string reason) {
  if (!flags.formats) reading.format_doubts.push_back(std::move(reason));
}

}  // namespace lumascope::infer
