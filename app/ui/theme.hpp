#pragma once

#include <imgui.h>

namespace lumascope::ui {

constexpr ImU32 colour(int hex, int alpha = 255) {
  return IM_COL32(hex >> 16 & 0xFF, hex >> 8 & 0xFF, hex & 0xFF, alpha);
}

inline constexpr ImU32 kText = colour(0xE4E7EC);
inline constexpr ImU32 kMuted = colour(0x949CAB);
inline constexpr ImU32 kAccent = colour(0x62AEFF);
inline constexpr ImU32 kGood = colour(0x4FD88A);
inline constexpr ImU32 kBad = colour(0xFF6B61);
inline constexpr ImU32 kCaution = colour(0xF5C04A);
inline constexpr ImU32 kWell = colour(0x13161B);
inline constexpr ImU32 kScrim = colour(0x101216, 205);
inline constexpr ImU32 kSelected = colour(0x2C5688);

/// Fonts, colours and the ImPlot context, for the current Dear ImGui context.
class Theme {
 public:
  Theme();
  Theme(const Theme&) = delete;
  Theme& operator=(const Theme&) = delete;
  ~Theme();

  /// Call this between frames.
  static void set_scale(float scale);
};

ImFont* bold_font();
ImFont* fixed_width_font();

/// A length at the monitor's scale, in whole pixels.
float scaled(float length);

}  // namespace lumascope::ui
