// The worker's side of worker/protocol.hpp.

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <csignal>
#include <thread>

#include "backend/cpu_backend.hpp"
#include "backend/open.hpp"
#include "worker/child/api.hpp"
#include "worker/child/whole_context_backend.hpp"
#include "worker/protocol.hpp"

namespace lumascope::worker {
namespace {

std::string reported_failure;

void throw_if_failed() {
  if (!reported_failure.empty()) throw KernelError("{}", std::exchange(reported_failure, {}));
}

class Server {
 public:
  Server(int ordinal, const LumascopeKernel& kernel) : kernel_(kernel) {
    if (ordinal == kOnCpu) {
      backend_ = std::make_unique<CpuBackend>();
    } else {
      backend_ = std::make_unique<WholeContextBackend>(
          find_devices({BackendKind::cuda, ordinal}).devices.front());
    }
  }

  /// Throws if the device can no longer be used.
  Reply answer(const Request& request) {
    try {
      return request.action == Request::Action::load ? load(request) : run(request);
    } catch (const KernelError& error) {
      backend_->wait();
      return {.error = to_text(error.what())};
    }
  }

 private:
  Reply load(const Request& request) const {
    kernel_.load(request.file.data());
    throw_if_failed();
    return {};
  }

  Reply run(const Request& request) {
    if (!workspace_.buffer.memory || workspace_.buffer.handle != request.memory) {
      workspace_.buffer = backend_->import(request.memory, request.memory_bytes);
      workspace_.buffer.handle = request.memory;
    }
    workspace_.layout = request.layout;
    const auto launch = [&](int slot) {
      kernel_.launch(workspace_.rgb(slot).data, workspace_.gray(slot).data,
                     request.layout.size.width, request.layout.size.height);
      throw_if_failed();
    };

    Reply reply;
    if (request.action == Request::Action::time) {
      reply.microseconds = timer_.time(*backend_, request.trial, launch);
    } else {
      launch(0);
      backend_->wait();
    }
    reply.launch_blocks = timer_.launch_blocks();
    reply.returned_own_tensor = kernel_.collect() != 0;
    throw_if_failed();
    backend_->wait();
    std::fflush(stdout);
    return reply;
  }

  LumascopeKernel kernel_;
  std::unique_ptr<Backend> backend_;
  Workspace workspace_;
  LaunchTimer timer_;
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
