#include "infer/plane_pitches.hpp"

#include <set>

#include "infer/names.hpp"

namespace lumascope::infer {
namespace {

std::optional<int> yuv_plane_named(std::string_view name, int planes) {
  const auto says = [&](const std::string& word) {
    return has_word(name, {word, word + "pitch", word + "stride", word + "step"});
  };
  // By whole words, since `yuv_pitch` names no plane.
  if (says("uv") || has_part(name, {"chroma", "cbcr"}) || says("u") || says("cb")) return 1;
  if (says("v") || says("cr")) return planes - 1;
  return says("y") || says("luma") ? std::optional(0) : std::nullopt;
}

}  // namespace

void share_out_planes(std::span<Argument> arguments, const Formats& formats,
                      const std::function<bool(const Argument&)>& is_named_for_pointer) {
  for (const auto& [role, encoding] : {std::pair{Role::input_pitch, formats.input_encoding},
                                       {Role::output_pitch, formats.output_encoding}}) {
    if (!encoding.has_chroma_planes()) continue;
    const auto planes = static_cast<int>(encoding.planes({2, 2}).size());
    std::set<int> taken;
    std::vector<Argument*> unnamed;
    for (Argument& pitch : arguments) {
      if (pitch.role != role || pitch.image != 0) continue;
      const std::optional<int> named = yuv_plane_named(pitch.name, planes);
      pitch.plane = named.value_or(pitch.plane);
      if (named || is_named_for_pointer(pitch)) {
        taken.insert(pitch.plane);
      } else {
        unnamed.push_back(&pitch);
      }
    }
    // A lone pitch has no order to go by.
    if (taken.empty() && unnamed.size() == 1) continue;
    auto next = unnamed.begin();
    for (int plane = 0; plane < planes && next != unnamed.end(); ++plane) {
      if (!taken.contains(plane)) (*next++)->plane = plane;
    }
  }
}

}  // namespace lumascope::infer
