// The worker's side of worker/protocol.hpp.

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <csignal>
#include <thread>

#include "backend/cpu_parts.hpp"
#include "backend/open.hpp"
#include "worker/child/api.hpp"
#include "worker/child/whole_context.hpp"
#include "worker/protocol.hpp"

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

LumascopeFormat describe(PixelFormat format) {
  return {dtype_of(format.type), format.channels(), format.planar ? 1 : 0};
}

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
      imported_ = {};
      return {};
    } catch (const KernelError& error) {
      backend_.queue->wait();
      return {.error = to_text(error.what()), .lacks_memory = is_starved(error, request.layout)};
    }
  }

 private:
  Reply load(const Request& request) const {
    const Formats& formats = request.layout.formats;
    const std::string name = to_string(formats);
    const LumascopeFormats job{name.c_str(), describe(formats.input), describe(formats.output)};
    kernel_.load(request.file.data(), &job);
    throw_if_failed();
    return {};
  }

  Reply run(const Request& request) {
    if (!imported_.memory || imported_.handle != request.memory)
      imported_ = backend_.allocator->import(request.memory, request.memory_bytes);
    const Workspace workspace(imported_, request.layout);
    const auto launch = [&](int slot) {
      kernel_.launch(workspace.input(slot).data, workspace.output(slot).data,
                     request.layout.size.width, request.layout.size.height);
      throw_if_failed();
    };

    Reply reply;
    if (request.action == Request::Action::time) {
      reply.time = timer_.time(request.trial, launch);
    } else {
      launch(0);
      backend_.queue->wait();
    }
    reply.launch_blocks = timer_.launch_blocks();
    reply.returned_own_tensor = kernel_.collect() != 0;
    throw_if_failed();
    backend_.queue->wait();
    std::fflush(stdout);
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
    send_reply({.error = to_text(error.what()), .fatal = true});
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
