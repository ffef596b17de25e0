// The worker's side of worker/protocol.hpp.

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <csignal>
#include <map>
#include <thread>

#include "backend/cpu_parts.hpp"
#include "backend/fenced_run.hpp"
#include "backend/open.hpp"
#include "worker/child/crash_handler.hpp"
#include "worker/child/whole_context.hpp"
#include "worker/protocol.hpp"
#include "worker/relay.hpp"

namespace lumascope::worker {
namespace {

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

/// Drives users' kernels as the program asks.
class Server {
 public:
  Server(int ordinal, const LumascopeKernel& host)
      : host_(host), backend_(open_for_timing(ordinal)) {}

  /// Throws if the device can no longer be used.
  Reply answer(const Request& request) {
    Reply reply;
    try {
      if (request.is_load()) {
        load(request);
      } else if (request.action == Request::Action::release) {
        imported_ = relayed_ = {};
      } else {
        reply = run(request);
      }
    } catch (const KernelError& error) {
      backend_.queue->wait();
      reply = {.error = to_text(error.what()), .lacks_memory = is_starved(error, request.layout)};
    }
    if (request.is_load()) reply.text = to_text(take_dependencies());
    return reply;
  }

 private:
  /// One kernel that is loaded.
  struct Variant {
    std::unique_ptr<Driver> driver;
    LaunchTimer timer;
  };

  void load(const Request& request) {
    variants_.emplace(request.variant, Variant{request.action == Request::Action::load
                                                   ? make_host_driver(host_, request)
                                                   : make_bare_driver(backend_, request),
                                               {*backend_.clock, *backend_.queue}});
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

  void take_glimpse(const Workspace& workspace, const Trial& trial) const {
    const PixelSpan output = workspace.output(trial.last_slot());
    backend_.queue->copy(output.column(trial.telling_column(output.size)), workspace.glimpse());
  }

  TrialTime time(Variant& variant, const Workspace& workspace, const Trial& trial) const {
    Driver& driver = *variant.driver;
    const auto stage_all = [&] {
      for (int slot = trial.first_slot; slot <= trial.last_slot(); ++slot) driver.stage(slot);
    };
    const auto spread_fresh_column = [&](int launches_made) {
      const PixelSpan input = workspace.input(trial.first_slot);
      const int from = trial.fresh_column.value_or(0);
      const int to = (from + 1 + launches_made) % input.size.width;
      if (trial.fresh_column && to != from)
        backend_.queue->copy(input.column(from), input.column(to));
      stage_all();
    };
    return variant.timer.time(
        trial, [&](int slot) { driver.launch(workspace.input(slot), slot); },
        {stage_all, spread_fresh_column, [&] { take_glimpse(workspace, trial); }});
  }

  void run_watched(Driver& driver, const Workspace& workspace, Reply& reply) const {
    const LaunchWatch watch;
    driver.stage(0);
    // A user's kernel may launch on a stream that does not wait for the staging.
    backend_.queue->wait();
    try {
      driver.launch(workspace.input(), 0);
    } catch (const KernelError&) {
      if (watch.broken_limit().empty()) throw;
      throw KernelError("the launch failed: {}", watch.broken_limit());
    }
    // The mark makes the glimpse wait for all the streams that the kernel has used.
    backend_.clock->mark(Moment::kernel_end);
    take_glimpse(workspace, {});
    backend_.queue->wait();
    watch.report(reply);
  }

  Reply run_on(const Workspace& workspace, const Request& request) {
    Queue& queue = *backend_.queue;
    Variant& variant = variants_.at(request.variant);
    Driver& driver = *variant.driver;
    driver.prepare(workspace, request);

    Reply reply;
    const bool is_timed = request.action == Request::Action::time;
    if (is_timed) {
      reply.time = time(variant, workspace, request.trial);
    } else if (request.action == Request::Action::run_fenced) {
      run_fenced(*backend_.allocator, queue, workspace.input(), request.fence,
                 [&](PixelView input) { driver.launch(input, 0); });
    } else if (request.action == Request::Action::trace_crash) {
      const Buffer& images = workspace.buffer();
      driver.stage(0);
      return {.crash = trace_device_crash(request.file.data(), queue,
                                          {{{images.data(), images.bytes}, driver.scratch()}},
                                          [&] { driver.launch(workspace.input(), 0); })};
    } else {
      run_watched(driver, workspace, reply);
    }
    const LumascopeResult result = driver.collect();
    queue.wait();
    if (result != lumascope_in_output) {
      take_glimpse(workspace, request.trial);
      queue.wait();
    }
    std::fflush(stdout);
    reply.time.kept_only_last = result != lumascope_in_output && result != lumascope_gathered;
    reply.returned_unguarded = result == lumascope_elsewhere && !is_timed;
    reply.launch_blocks = variant.timer.launch_blocks();
    return reply;
  }

  /// Whether the kernel failed only because the device is full. CUDA and PyTorch both use these
  /// words. A kernel that cannot make do with room for several more images has itself to blame.
  bool is_starved(const KernelError& error, const Layout& layout) const {
    return std::string_view(error.what()).find("out of memory") != std::string_view::npos &&
           backend_.allocator->free_bytes() < 4 * layout.slot_bytes();
  }

  LumascopeKernel host_;
  Backend backend_;
  Buffer imported_;
  Buffer relayed_;  ///< The device's copy of imported_, if that is the host's memory.
  std::map<int, Variant> variants_;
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
  report_host_crashes();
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

void lumascope_die_with_parent() {
  fcntl(kSocket, F_SETFD, FD_CLOEXEC);
  std::thread([] {
    pollfd closing{.fd = kSocket};
    while (poll(&closing, 1, -1) < 1) {
    }
    kill(0, SIGKILL);
  }).detach();
}
