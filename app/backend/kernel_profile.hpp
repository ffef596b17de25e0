#pragma once

#include "backend/kernel_facts.hpp"
#include "backend/kernel_spec.hpp"

namespace lumascope {

/// What reports say of a kernel file besides its results. It is empty for a built-in kernel.
struct KernelProfile {
  Parameters parameters;
  Sentences compiler_flags;
  Sentences launch_flags;
  // These two are for a bare `__global__` function, whose launch has to be worked out.
  std::string assumptions;
  std::optional<Problem> own_problem;  ///< It takes the place of the problem that was chosen.
  std::optional<KernelFacts> facts;    ///< Of a .cu file's last untimed run.

  /// As much as is known before a build.
  static KernelProfile of(const KernelSpec& spec);
  /// The flags and the assumptions, as sentences about the kernel of that name.
  Sentences remarks(const std::string& name) const;
  /// The same, and one more with the facts.
  Sentences description(const std::string& name) const;

  bool operator==(const KernelProfile&) const = default;
};

/// A name and a value for each fact, in words for a person.
std::vector<std::pair<std::string, std::string>> list_facts(const KernelFacts& facts);

/// The widths in bytes that a mask of KernelFacts holds, narrowest first.
std::vector<int> widths_in(unsigned mask);

}  // namespace lumascope
