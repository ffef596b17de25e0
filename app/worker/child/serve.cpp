// The worker's side of worker/protocol.hpp.

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>

#include <csignal>
#include <map>
#include <thread>

#include "backend/cpu_parts.hpp"
#include "backend/cuda_parts.hpp"
#include "backend/fenced_run.hpp"
#include "backend/open.hpp"
#include "worker/child/crash_handler.hpp"
#include "worker/child/emulated_gpu.hpp"
#include "worker/child/launch_watch.hpp"
#include "worker/child/pixel_replay.hpp"
#include "worker/child/whole_context.hpp"
#include "worker/protocol.hpp"
#include "worker/relay.hpp"
#include "worker/transfer.hpp"

namespace lumascope::worker {
namespace {

/// Drives users' kernels as the program asks.
class Server {
 public:
  /// Opens only those parts of a back end that timing a kernel needs.
  Server(int ordinal, const LumascopeKernel& host) : host_(host) {
    if (ordinal == kOnCpu) {
      backend_.device = cpu_device();
      backend_.queue = make_cpu_queue();
      backend_.allocator = make_cpu_allocator();
      backend_.clock = make_cpu_clock(backend_.device, *backend_.allocator);
    } else {
      backend_.device = find_devices({BackendKind::cuda, ordinal}).devices.front();
      backend_.allocator = make_cuda_allocator();
      bare_clock_ = watch_whole_context(backend_);
    }
  }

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
    } catch (const NotEmulated& error) {
      reply = {.error = to_text(error.what()), .code = error.code()};
    } catch (const KernelError& error) {
      backend_.queue->wait();
      reply = {.error = to_text(error.what()), .code = code_of(error, request.layout)};
    }
    if (request.is_load()) reply.text = to_text(take_dependencies());
    return reply;
  }

 private:
  /// One kernel that is loaded.
  struct Variant {
    std::unique_ptr<Driver> driver;
    LaunchTimer timer;
    bool is_emulated = false;
  };

  void load(const Request& request) {
    const bool is_bare = request.action == Request::Action::load_bare;
    DeviceClock& clock = is_bare && bare_clock_ ? *bare_clock_ : *backend_.clock;
    variants_.emplace(request.variant, Variant{is_bare ? make_bare_driver(backend_, request)
                                                       : make_host_driver(backend_, host_, request),
                                               {clock, *backend_.queue},
                                               request.both_ptx[0] != '\0'});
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
    if (variants_.at(request.variant).is_emulated) EmulatedGpu::get().begin(request);
    if (request.action == Request::Action::run_chosen_blocks) return run_apart(request, {});
    if (!import(request)) return {.cannot_import = true};
    if (request.action == Request::Action::find_hazards)
      return run_apart(request, Workspace(imported_, request.layout).input());
    if (request.action == Request::Action::replay) {
      answer_replay(*variants_.at(request.variant).driver, {imported_, request.layout}, request);
      return {};
    }
    if (request.action == Request::Action::count_lines) {
      const Reply reply = run_apart(request, Workspace(imported_, request.layout).input());
      send_data(packed(EmulatedGpu::get().take_line_costs()));
      return reply;
    }
    Queue& queue = *backend_.queue;
    if (!request.is_relayed) return run_on({imported_, request.layout}, request);
    copy_for_trial(queue, request.layout, request.trial, imported_, relayed_);
    const Reply reply = run_on({relayed_, request.layout}, request);
    copy_for_trial(queue, request.layout, request.trial, relayed_, imported_);
    return reply;
  }

  void copy_return_column(const Workspace& workspace, const Trial& trial) const {
    const PixelSpan output = workspace.output(trial.last_slot());
    backend_.queue->copy(output.column(trial.telling_column(output.size)),
                         workspace.return_column());
  }

  TrialTime time(Variant& variant, const Workspace& workspace, const Trial& trial) const {
    Driver& driver = *variant.driver;
    const auto stage_all = [&] {
      for (int slot = trial.first_slot; slot <= trial.last_slot(); ++slot) driver.stage(slot);
    };
    return variant.timer.time(trial, [&](int slot) { driver.launch(workspace.input(slot), slot); },
                              {stage_all, [&] { copy_return_column(workspace, trial); }});
  }

  /// Says which limit a refused launch broke.
  static void launch_watched(Driver& driver, const Workspace& workspace,
                             const LaunchWatch& watch) try {
    driver.launch(workspace.input(), 0);
  } catch (const KernelError&) {
    if (watch.broken_limit().empty()) throw;
    throw KernelError("the launch failed: {}", watch.broken_limit());
  }

  /// On images that nobody will look at. Without an `input`, they hold zeros.
  Reply run_apart(const Request& request, std::optional<PixelView> input) {
    const Buffer memory = reserve_zeros(request.layout.bytes());
    if (!memory.memory) return {.error = to_text("out of memory"), .code = ErrorCode::no_room};
    const Workspace workspace(memory, request.layout);
    Driver& driver = *variants_.at(request.variant).driver;
    driver.prepare(workspace, request);
    if (input) {
      backend_.queue->copy(*input, workspace.input());
      driver.stage(0);
    }
    launch_watched(driver, workspace, {});
    return {};
  }

  void run_watched(Driver& driver, const Workspace& workspace, Reply& reply) const {
    const LaunchWatch watch;
    driver.stage(0);
    // A user's kernel may launch on a stream that does not wait for the staging.
    backend_.queue->wait();
    launch_watched(driver, workspace, watch);
    // The mark makes the copy wait for all the streams that the kernel has used.
    backend_.clock->mark(Moment::kernel_end);
    copy_return_column(workspace, {});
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
    LumascopeResult result = lumascope_in_output;
    if (is_timed) {
      reply.time = time(variant, workspace, request.trial);
      result = driver.collect();
    } else if (request.action == Request::Action::run_fenced) {
      driver.stage(0);
      run_fenced(*backend_.allocator, queue, workspace.input(), request.fence,
                 [&](PixelView input) {
                   driver.launch(input, 0);
                   // The result may be a view of this copy of the input, which is about to go.
                   queue.wait();
                   result = driver.collect();
                 });
    } else {
      run_watched(driver, workspace, reply);
      result = driver.collect();
    }
    queue.wait();
    if (result != lumascope_in_output) {
      copy_return_column(workspace, request.trial);
      queue.wait();
    }
    std::fflush(stdout);
    reply.time.kept_only_last = result != lumascope_in_output && result != lumascope_gathered;
    reply.returned_unguarded = result == lumascope_elsewhere && !is_timed;
    reply.launch_blocks = variant.timer.launch_blocks();
    return reply;
  }

  /// A kernel that cannot make do with room for several more images has itself to blame.
  ErrorCode code_of(const KernelError& error, const Layout& layout) const {
    const bool is_greedy = error.code() == ErrorCode::no_room &&
                           backend_.allocator->free_bytes() >= 4 * layout.slot_bytes();
    return is_greedy ? ErrorCode::kernel_failed : error.code();
  }

  LumascopeKernel host_;
  Backend backend_;
  std::unique_ptr<DeviceClock> bare_clock_;  ///< Null where the back end's own is as exact.
  Buffer imported_;
  Buffer relayed_;  ///< The device's copy of imported_, if that is the host's memory.
  std::map<int, Variant> variants_;
};

/// Of an error that ends the worker.
ErrorCode code_of_fatal(const std::exception& error) {
  if (dynamic_cast<const CapacityError*>(&error) != nullptr) return ErrorCode::no_room;
  const auto* from_cuda = dynamic_cast<const CudaError*>(&error);
  const cudaError_t status = from_cuda == nullptr ? cudaErrorUnknown : from_cuda->status;
  if (status == cudaErrorMisalignedAddress) return ErrorCode::misaligned_address;
  return status == cudaErrorIllegalAddress ? ErrorCode::bad_address : ErrorCode::kernel_failed;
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
  bool has_device = false;
  try {
    Server server(ordinal, *kernel);
    has_device = true;
    for (Request request;
         recv(lumascope::kSocket, &request, sizeof(request), 0) == sizeof(request);) {
      send_reply(server.answer(request));
    }
  } catch (const std::exception& error) {
    lumascope::ErrorCode code = code_of_fatal(error);
    // No code of the user's has run before the device is open.
    if (!has_device && code != lumascope::ErrorCode::no_room)
      code = lumascope::ErrorCode::device_failed;
    send_reply({.error = to_text(error.what()), .code = code, .fatal = true});
  }
}

void lumascope_die_with_parent() {
  fcntl(lumascope::kSocket, F_SETFD, FD_CLOEXEC);
  std::thread([] {
    pollfd closing{.fd = lumascope::kSocket};
    while (poll(&closing, 1, -1) < 1) {
    }
    kill(0, SIGKILL);
  }).detach();
}
