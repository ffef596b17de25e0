#pragma once

// Whoever controls the page can run code as the user. These decide who may.

#include <string>
#include <string_view>

namespace lumascope::host {

/// 128 random bits, in hexadecimal.
std::string make_secret();

/// Takes as long for a near miss as for a wild one, so that timing tells a guesser nothing.
bool is_secret(std::string_view guess, std::string_view secret);

/// The headers that say which site a request comes from, and which it is for. A page can forge none
/// of them in a request to another site.
struct Provenance {
  std::string origin;
  std::string host;
  std::string forwarded_host;  ///< X-Forwarded-Host: the host before a proxy changed it.
  std::string fetch_site;      ///< Sec-Fetch-Site: the browser's own comparison of the two.

  bool is_another_site() const;
};

}  // namespace lumascope::host
