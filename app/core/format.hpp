#pragma once

#include <format>
#include <string>
#include <string_view>

namespace lumascope {

std::string format_arguments(std::string_view text, std::format_args arguments);

/// Does what std::format does. Use it instead: std::format compiles the whole formatter into every
/// file that calls it, which doubles the time of a build.
template <class... Args>
std::string formatted(std::format_string<const Args&...> text, const Args&... args) {
  return format_arguments(text.get(), std::make_format_args(args...));
}

}  // namespace lumascope
