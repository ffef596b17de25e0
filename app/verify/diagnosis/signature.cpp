#include "verify/diagnosis/signature.hpp"

namespace lumascope {
namespace {

using enum SampleType;

/// The sample types that a pointer of this type is made for: none for one that suits no format,
/// and nothing for one that says nothing, such as `void*`, `uint4*` or a user's own structure.
std::optional<std::vector<SampleType>> made_for(std::string_view pointer) {
  const std::string_view name =
      trim(pointer.substr(0, std::min(pointer.find(" const"), pointer.find('*'))));
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  if (is_one_of({"unsigned char", "char", "signed char", "uchar3", "uchar4"})) return {{u8}};
  if (is_one_of({"unsigned short", "short", "ushort3", "ushort4"})) return {{u16, f16, bf16}};
  if (is_one_of({"__half", "__half2", "_Float16"})) return {{f16}};
  if (is_one_of({"__nv_bfloat16", "__nv_bfloat162"})) return {{bf16}};
  if (is_one_of({"float", "float2", "float3", "float4"})) return {{f32}};
  if (name == "double") return std::vector<SampleType>{};
  return std::nullopt;
}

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
  const auto suits = [&](int i, SampleType type) {
    const auto made = made_for(types_[i]);
    return !made || std::ranges::count(*made, type) > 0;
  };
  const auto is_side = [&](int i) {
    return !is_pointer(i) && types_[i] != "float" && types_[i] != "double";
  };
  const bool has_shape =
      types_.size() == 4 && is_pointer(0) && is_pointer(1) && is_side(2) && is_side(3);
  const bool has_output_first = has_shape && is_const(1);
  if (has_shape && !has_output_first && suits(0, formats.input.type) &&
      suits(1, formats.output.type))
    return std::nullopt;
  return formatted(
      "solve has other parameter types than expected: it takes ({}), but is called with (const {}* "
      "rgb, {}* gray, int width, int height).{}",
      join(types_ | std::views::transform(spelt_out), ", "), c_type_of(formats.input.type),
      c_type_of(formats.output.type), has_output_first ? " The input must come first." : "");
}

std::vector<SampleType> Signature::sample_types(std::size_t parameter, SampleType expected) const {
  std::vector<SampleType> types{expected};
  if (parameter >= types_.size()) return types;
  for (const SampleType type : made_for(types_[parameter]).value_or(types)) {
    if (type != expected) types.push_back(type);
  }
  return types;
}

}  // namespace lumascope
