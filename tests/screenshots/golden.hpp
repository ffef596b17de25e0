#pragma once

#include <gtest/gtest.h>

#include "gfx/renderer.hpp"

namespace lumascope::test {

/// Drivers round differently, so a channel may be this many levels of 255 off. No pixel may be
/// further off than that.
inline constexpr int kLevelsAllowed = 2;

gfx::Screenshot read_golden(const std::string& name);

std::int64_t count_differing(const gfx::Screenshot& expected, const gfx::Screenshot& actual);

/// On failure it writes expected, actual and difference to build/screenshot-failures/.
/// With LUMASCOPE_UPDATE_GOLDENS set, it replaces the golden first.
testing::AssertionResult matches_golden(const gfx::Screenshot& actual, const std::string& name);

}  // namespace lumascope::test
