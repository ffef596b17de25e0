// The worker's side of worker/protocol.hpp.

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <csignal>
#include <thread>

#include "backend/cpu_parts.hpp"
#include "backend/fenced_run.hpp"
#include "backend/open.hpp"
#include "worker/child/api.hpp"
#include "worker/child/whole_context.hpp"
#include "worker/protocol.hpp"
#include "worker/relay.hpp"

namespace lumascope::worker {
namespace {

std::string reported_failure;

void throw_if_failed() {
  if (!reported_failure.empty()) throw KernelError("{}", std::exchange(reported_failure, {}));
}

/// A back end with only the parts that timing a kernel needs.
Backend open_for_timing(int ordinal) {
  Backend backend;
  if (ordinal == kOnCpu) {
    backend.device = find_devices({BackendKind::cpu}).devices.front();
    backend.queue = make_cpu_queue();
    backend.allocator = make_cpu_allocator();
    backend.clock = make_cpu_clock(backend.device, *backend.allocator);
    return backend;
  }
  backend.device = find_devices({BackendKind::cuda, ordinal}).devices.front();
  auto queue = std::make_unique<WholeContextQueue>(ordinal);
  backend.allocator = make_cuda_allocator();
  backend.clock = std::make_unique<WholeContextClock>(backend.device, *queue, *backend.allocator);
  backend.queue = std::move(queue);
  return backend;
}

/// As PyTorch names it.
const char* dtype_of(SampleType type) {
  switch (type) {
    case SampleType::u8: return "uint8";
    case SampleType::u16: return "uint16";
    case SampleType::f16: return "float16";
    case SampleType::bf16: return "bfloat16";
    case SampleType::f32: break;
  }
  return "float32";
}

/// Formats as api.hpp has them, with the text that those point to.
class DescribedFormats {
 public:
  explicit DescribedFormats(const Formats& formats)
      : name_(to_string(formats)),
        described_{name_.c_str(), describe(formats.input), describe(formats.output)} {}

  const LumascopeFormats* get() const { return &described_; }

 private:
  static LumascopeFormat describe(PixelFormat format) {
    return {dtype_of(format.type), c_type_of(format.type), format.channels(),
            format.planar ? 1 : 0};
  }

  std::string name_;
  LumascopeFormats described_;
};

/// Drives one user's kernel as the program asks.
class Server {
 public:
  Server(int ordinal, const LumascopeKernel& kernel)
      : kernel_(kernel), backend_(open_for_timing(ordinal)) {}

  /// Throws if the device can no longer be used.
  Reply answer(const Request& request) {
    try {
      if (request.action == Request::Action::load) return load(request);
      if (request.action != Request::Action::release) return run(request);
      imported_ = relayed_ = {};
      return {};
    } catch (const KernelError& error) {
      backend_.queue->wait();
      return {.error = to_text(error.what()), .lacks_memory = is_starved(error, request.layout)};
    }
  }

 private:
  Reply load(const Request& request) const {
    kernel_.load(request.file.data(), DescribedFormats(request.layout.formats).get());
    throw_if_failed();
    return {};
  }

  /// False if the driver will not share the device's memory, though it has room.
  bool import(const Request& request) {
    if (imported_.memory && imported_.handle == request.memory) return true;
    imported_ = relayed_ = {};
    if (request.is_relayed) {
      imported_ = make_cpu_allocator()->import(request.memory, request.memory_bytes);
      relayed_ = backend_.allocator->allocate(request.memory_bytes, Placement::device);
      return true;
    }
    try {
      imported_ = backend_.allocator->import(request.memory, request.memory_bytes);
    } catch (const CapacityError&) {
      throw;
    } catch (const DeviceError&) {
      return false;
    }
    return true;
  }

  Reply run(const Request& request) {
    if (!import(request)) return {.cannot_import = true};
    Queue& queue = *backend_.queue;
    if (!request.is_relayed) return run_on({imported_, request.layout}, request);
    copy_for_trial(queue, request.layout, request.trial, imported_, relayed_);
    const Reply reply = run_on({relayed_, request.layout}, request);
    copy_for_trial(queue, request.layout, request.trial, relayed_, imported_);
    return reply;
  }

  Reply run_on(const Workspace& workspace, const Request& request) {
    Queue& queue = *backend_.queue;
    const Trial& trial = request.trial;
    const Size size = request.layout.size;
    const bool is_timed = request.action == Request::Action::time;
    kernel_.prepare(DescribedFormats(request.layout.formats).get(),
                    is_timed ? 0 : GuardedImage::kUsualGuardBytes);
    const auto launch = [&](PixelView input, int slot) {
      kernel_.launch(input.data, workspace.output(slot).data, size.width, size.height);
      throw_if_failed();
    };
    const auto take_glimpse = [&] {
      queue.copy(workspace.output(trial.last_slot()).column(trial.telling_column(size)),
                 workspace.glimpse());
    };
    const auto spread_fresh_column = [&](int launches_made) {
      if (!trial.fresh_column) return;
      const int to = (*trial.fresh_column + 1 + launches_made) % size.width;
      const PixelSpan input = workspace.input(trial.first_slot);
      if (to != *trial.fresh_column)
        queue.copy(input.column(*trial.fresh_column), input.column(to));
    };

    Reply reply;
    if (is_timed) {
      reply.time = timer_.time(trial, [&](int slot) { launch(workspace.input(slot), slot); },
                               {spread_fresh_column, take_glimpse});
    } else if (request.action == Request::Action::run_fenced) {
      run_fenced(*backend_.allocator, queue, workspace.input(),
                 [&](PixelView input) { launch(input, 0); });
    } else {
      launch(workspace.input(), 0);
      // The mark makes the glimpse wait for all the streams that the kernel has used.
      backend_.clock->mark(Moment::kernel_end);
      take_glimpse();
      queue.wait();
    }
    const LumascopeResult result = kernel_.collect();
    throw_if_failed();
    queue.wait();
    if (result != lumascope_in_output) {
      take_glimpse();
      queue.wait();
    }
    std::fflush(stdout);
    reply.time.kept_only_last = result != lumascope_in_output;
    reply.returned_unguarded = result == lumascope_elsewhere && !is_timed;
    reply.launch_blocks = timer_.launch_blocks();
    return reply;
  }

  /// Whether the kernel failed only because the device is full. CUDA and PyTorch both use these
  /// words. A kernel that cannot make do with room for several more images has itself to blame.
  bool is_starved(const KernelError& error, const Layout& layout) const {
    return std::string_view(error.what()).find("out of memory") != std::string_view::npos &&
           backend_.allocator->free_bytes() < 4 * layout.slot_bytes();
  }

  LumascopeKernel kernel_;
  Backend backend_;
  Buffer imported_;
  Buffer relayed_;  ///< The device's copy of imported_, if that is the host's memory.
  LaunchTimer timer_{*backend_.clock, *backend_.queue};
};

void send_reply(const Reply& reply) {
  send(kSocket, &reply, sizeof(reply), MSG_NOSIGNAL);
}

}  // namespace
}  // namespace lumascope::worker

using namespace lumascope::worker;

void lumascope_serve(int ordinal, const LumascopeKernel* kernel) {
  lumascope_die_with_parent();
  // Crashes are routine here, and their cores would hold whole images.
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
  try {
    Server server(ordinal, *kernel);
    for (Request request; recv(kSocket, &request, sizeof(request), 0) == sizeof(request);) {
      send_reply(server.answer(request));
    }
  } catch (const lumascope::CapacityError& error) {
    send_reply({.error = to_text(error.what()), .fatal = true, .lacks_memory = true});
  } catch (const std::exception& error) {
    const std::string_view text = error.what();
    send_reply({.error = to_text(text),
                .fatal = true,
                .bad_address = text.find("cudaErrorIllegalAddress") != std::string_view::npos});
  }
}

void lumascope_fail(const char* message) {
  reported_failure = message;
}

void lumascope_die_with_parent() {
  fcntl(kSocket, F_SETFD, FD_CLOEXEC);
  std::thread([] {
    pollfd closing{.fd = kSocket};
    while (poll(&closing, 1, -1) < 1) {
    }
    kill(0, SIGKILL);
  }).detach();
}
