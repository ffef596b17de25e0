#pragma once

#include <nvtx3/nvToolsExt.h>

#include <string>

namespace lumascope {

/// Names a scope for Nsight. It costs next to nothing without a profiler.
class NvtxRange {
 public:
  explicit NvtxRange(const std::string& name) { nvtxRangePushA(name.c_str()); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange() { nvtxRangePop(); }
};

}  // namespace lumascope
