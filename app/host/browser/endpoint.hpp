#pragma once

#include <string>

namespace lumascope::host {

/// Where to listen.
struct Endpoint {
  std::string address = "127.0.0.1";  ///< IPv4 or IPv6, in numbers.
  int port = 8642;                    ///< 0 is any free one.

  bool is_valid() const;
  bool is_loopback() const;
  /// "127.0.0.1:8642" or "[::1]:8642": how this machine reaches it.
  std::string authority() const;
};

}  // namespace lumascope::host
