#pragma once

#include <cuda.h>

#include "backend/cuda_backend.hpp"

namespace lumascope::worker {

/// Times code that launches on streams of its own choosing: no stream may start before the clock
/// does, and the clock stops only when every stream is done. With one stream this costs nothing.
class WholeContextBackend final : public CudaBackend {
 public:
  explicit WholeContextBackend(const DeviceInfo& device);

  void mark(Moment moment) override;
  void wait() override;

 private:
  void join_all_streams();

  CUcontext context_ = nullptr;
  decltype(&cuCtxRecordEvent) record_context_;
  decltype(&cuCtxWaitEvent) hold_context_;
  Event all_work_ = make_event(cudaEventDisableTiming);
};

}  // namespace lumascope::worker
