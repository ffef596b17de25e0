#pragma once

#include <stop_token>

#include "backend/kernel_spec.hpp"

namespace lumascope::worker {

/// The types of the parameters of a file's `solve` as the compiler sees them, through any macros
/// and typedefs. Empty if it cannot say.
std::vector<std::string> solve_parameters(const KernelSpec& spec, const DeviceInfo& device,
                                          const std::stop_token& stop);

/// The sample types that a pointer of this type is made for: none for one that suits no format,
/// and nothing for one that says nothing, such as `void*`, `uint4*` or a user's own structure.
std::optional<std::vector<SampleType>> made_for(std::string_view pointer);

/// Whether the first two of these parameters can be the input and the output.
bool suits(const std::vector<std::string>& types, const Formats& formats);

}  // namespace lumascope::worker
