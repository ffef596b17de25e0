#include "host/browser/endpoint.hpp"

#include <arpa/inet.h>

#include "core/format.hpp"

namespace lumascope::host {

bool Endpoint::is_valid() const {
  in6_addr parsed{};
  return inet_pton(AF_INET, address.c_str(), &parsed) == 1 ||
         inet_pton(AF_INET6, address.c_str(), &parsed) == 1;
}

bool Endpoint::is_loopback() const {
  return address.starts_with("127.") || address == "::1";
}

std::string Endpoint::authority() const {
  // These two mean every address of the machine.
  if (address == "0.0.0.0") return formatted("127.0.0.1:{}", port);
  if (address == "::") return formatted("[::1]:{}", port);
  const bool is_ipv6 = address.find(':') != std::string::npos;
  return is_ipv6 ? formatted("[{}]:{}", address, port) : formatted("{}:{}", address, port);
}

}  // namespace lumascope::host
