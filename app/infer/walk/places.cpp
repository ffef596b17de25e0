#include <algorithm>
#include <cmath>

#include "infer/walk/walker.hpp"

namespace lumascope::infer {
namespace {

constexpr std::size_t kMostParts = 64;

}  // namespace

Value Walker::read(Value value) {
  value.variable.clear();
  value.part.reset();
  if (!value.is_place) return value;
  Value loaded{.type = value.type};
  if (value.type.lanes == 1) {
    loaded.number = Polynomial::unknown(formatted("@{}", found.loads.size()));
    found.loads.push_back({value.memory, value.number, value.type});
    // A member may have given the place its name.
    if (!value.type.members.empty()) found.loads.back().name = value.type.members.front();
    return loaded;
  }
  for (int lane = 0; lane < std::min<int>(value.type.lanes, kMostParts); ++lane)
    loaded.parts.push_back(read(element(value, lane)));
  return loaded;
}

Value Walker::element(Value whole, const Polynomial& index) {
  const double position = index.constant().value_or(-1);
  const bool is_small = position >= 0 && position < kMostParts;
  const auto lane = static_cast<std::size_t>(is_small ? position : kMostParts);
  if (whole.is_place) {
    Type type = whole.type.lane();
    if (lane < whole.type.members.size()) type.members = {whole.type.members[lane]};
    // An array of arrays, as a tile in shared memory is, has only one lane.
    return {whole.number + index * type.bytes(), type, whole.memory, true};
  }
  if (lane < whole.parts.size() || (whole.type.pointers == 0 && is_small)) {
    Value part = lane < whole.parts.size() ? whole.parts[lane] : Value{fresh('?')};
    part.variable = whole.variable;
    part.part = lane;
    return part;
  }
  if (whole.type.pointers == 0 || whole.memory.empty()) return {fresh('?')};
  whole.type.pointers = 0;
  return {whole.number + index * whole.type.bytes(), whole.type, whole.memory, true};
}

Value Walker::member(const Value& whole, const std::string& name) {
  const std::vector<std::string>& members = whole.type.members;
  const auto lane = std::ranges::find(members, name);
  if (lane != members.end()) return element(whole, static_cast<double>(lane - members.begin()));
  // A structure around one array is that array.
  return whole.type.lanes > 1 && members.empty() ? whole : Value{fresh('?')};
}

Value Walker::convert(Value value, const Type& type) {
  if (!type.is_reference || !value.is_place) value = read(value);
  if (value.is_place || (type.kind == Type::Kind::unknown && type.pointers == 0)) return value;
  if (value.parts.size() == 1 && (type.lanes == 1 || !value.parts[0].parts.empty()))
    value = Value(value.parts[0]);
  // `auto*` keeps what it points to, and `void*` loses nothing that is used.
  if (type.kind == Type::Kind::unknown) return value;
  // `dim3 block = 256`.
  if (type.lanes > 1 && type.pointers == 0 && value.parts.empty() && value.number.constant())
    value.parts = {value};
  // An address may pass through an integer and back.
  if (type.pointers == 0 && value.type.pointers > 0) {
    value.type = {Type::Kind::integer, 1, 1, {}, 1};
    return value;
  }
  if (const auto constant = value.number.constant(); constant && !type.is_floating())
    value.number = std::trunc(*constant);
  value.type = type;
  return value;
}

void Walker::assign(const Value& target, Value value) {
  value = read(std::move(value));
  if (target.is_place) {
    if (target.type.lanes == 1)
      return found.stores.push_back({target.memory, target.number, target.type, value.number});
    for (int lane = 0; lane < std::min<int>(target.type.lanes, kMostParts); ++lane)
      assign(element(target, lane), element(value, lane));
    return;
  }
  if (target.variable.empty()) return;
  // What only some threads assign is a correction, such as a clamp, unless it says more.
  if (in_branches_ > 0 && telling(value) < telling(target) && telling(target) > 1) return;
  Value& variable = locals_[target.variable];
  if (!target.part) {
    name_load(value, target.variable);
    variable = convert(value, variable.type);
    return;
  }
  variable.parts.resize(std::max(variable.parts.size(), *target.part + 1));
  variable.parts[*target.part] = value;
}

void Walker::name_load(const Value& value, const std::string& name) {
  if (value.is_place || value.number.terms().size() != 1) return;
  const Polynomial::Factors& factors = value.number.terms().begin()->first;
  if (factors.size() != 1 || !is_load(factors[0])) return;
  std::string& known = found.loads[&found.load_of(factors[0]) - found.loads.data()].name;
  if (is_one_of(known, {"", "x", "y", "z", "w"})) known = name;
}

}  // namespace lumascope::infer
