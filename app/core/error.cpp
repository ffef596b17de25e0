#include "core/error.hpp"

#include <cstdio>
#include <cstdlib>

namespace lumascope {

void warn(std::string_view message) noexcept {
  std::fprintf(stderr, "lumascope: %.*s\n", static_cast<int>(message.size()), message.data());
}

void abandon_device(std::string_view api) {
  warn(
      formatted("the {} device has not answered for {} s and is taken as lost. Start Lumascope "
                "again; if it recurs, look for the driver's messages in dmesg.",
                api, kDeviceTimeoutSeconds));
  std::_Exit(static_cast<int>(ExitCode::no_device));
}

}  // namespace lumascope
