#include "verify/diagnosis/signature.hpp"

#include "worker/solve_parameters.hpp"

namespace lumascope {
namespace {

/// "float const*" as most people write it.
std::string spelt_out(std::string type) {
  const std::size_t at = type.find(" const*");
  return at == std::string::npos ? type : "const " + type.erase(at, 6);
}

}  // namespace

std::optional<std::string> Signature::mismatch(const Formats& formats) const {
  if (types_.empty()) return std::nullopt;
  const auto is_pointer = [&](int i) { return types_[i].ends_with('*'); };
  const auto is_const = [&](int i) { return types_[i].ends_with("const*"); };
  const auto is_side = [&](int i) {
    return !is_pointer(i) && types_[i] != "float" && types_[i] != "double";
  };
  const bool has_shape =
      types_.size() == 4 && is_pointer(0) && is_pointer(1) && is_side(2) && is_side(3);
  const bool has_output_first = has_shape && is_const(1);
  if (has_shape && !has_output_first && worker::suits(types_, formats)) return std::nullopt;
  return formatted(
      "solve has other parameter types than expected: it takes ({}), but is called with (const {}* "
      "rgb, {}* gray, int width, int height).{}",
      join(types_ | std::views::transform(spelt_out), ", "), c_type_of(formats.input.type),
      c_type_of(formats.output.type), has_output_first ? " The input must come first." : "");
}

std::vector<SampleType> Signature::sample_types(std::size_t parameter, SampleType expected) const {
  std::vector<SampleType> types{expected};
  if (parameter >= types_.size()) return types;
  for (const SampleType type : worker::made_for(types_[parameter]).value_or(types)) {
    if (type != expected) types.push_back(type);
  }
  return types;
}

}  // namespace lumascope
