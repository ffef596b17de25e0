#pragma once

#include "infer/source/preprocess.hpp"
#include "infer/source/program.hpp"

namespace lumascope::infer {

/// A file's text with only what one function needs, in the same lines and columns. Whatever the
/// rest includes or calls can then be missing here. For a kernel that leaves device code alone,
/// which NVRTC can compile.
std::string extract(const Preprocessed& source, const Program& program, const Declaration& root);

}  // namespace lumascope::infer
