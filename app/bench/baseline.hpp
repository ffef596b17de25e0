#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/size.hpp"
#include "image/formats.hpp"

namespace lumascope {

/// One result of an earlier benchmark.
struct PastResult {
  std::string kernel;  ///< With its parameters, in the order of their names.
  Size size;
  std::string timing;
  std::string transport;  ///< Empty unless it is a whole frame's time.
  bool pitched = false;
  double median_us = 0;
  double spread_us = 0;  ///< Between the quartiles.
  std::string image;
  std::string pixels = to_string(Formats{});
  /// The kernel's path as it was given, or else its name, with its parameters.
  std::string file;
  double doubt_us = 0;   ///< Half the median's confidence interval.
  std::string out_size;  ///< Its rule, or empty for the input's size.
  int batch = 1;
  std::string arguments;  ///< As JSON, or empty if there are none.
};

/// An earlier benchmark, as far as --compare needs it.
struct Baseline {
  std::string device;
  std::vector<PastResult> results;
};

}  // namespace lumascope
