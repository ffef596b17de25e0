#pragma once

// Where CUDA cannot share memory between processes, as often under WSL2, the images reach a worker
// in two hops: each side copies between its own device memory and host memory that both can map.

#include "backend/cpu_parts.hpp"
#include "backend/open.hpp"
#include "backend/timing.hpp"
#include "backend/workspace.hpp"

namespace lumascope::worker {

/// Copies the parts of a workspace that a trial touches into another buffer, and waits.
inline void copy_for_trial(Queue& queue, const Layout& layout, const Trial& trial,
                           const Buffer& from, const Buffer& to) {
  queue.copy_bytes(from.data(), to.data(), layout.slot_offset(0));
  for (int slot = trial.first_slot; slot <= trial.last_slot(); ++slot) {
    const std::size_t offset = layout.slot_offset(slot % layout.slots);
    queue.copy_bytes(from.data() + offset, to.data() + offset, layout.slot_bytes());
  }
  queue.wait();
}

/// The program's hop.
class Relay {
 public:
  explicit Relay(const DeviceInfo& device) : backend_(open_backend(device)) {}

  /// Returns the host's copy.
  const Buffer& send(const Workspace& workspace, const Trial& trial) {
    if (host_.bytes != workspace.buffer().bytes) {
      release();
      host_ = make_cpu_allocator()->allocate(workspace.buffer().bytes, Placement::shared);
    }
    backend_->queue->use_on_this_thread();
    copy_for_trial(*backend_->queue, workspace.layout(), trial, workspace.buffer(), host_);
    return host_;
  }
  void fetch(const Workspace& workspace, const Trial& trial) {
    copy_for_trial(*backend_->queue, workspace.layout(), trial, host_, workspace.buffer());
  }
  void release() { host_ = {}; }

 private:
  std::unique_ptr<Backend> backend_;
  Buffer host_;
};

}  // namespace lumascope::worker
