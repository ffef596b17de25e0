#include "bench/benchmark.hpp"

#include "bench/nvtx_range.hpp"
#include "core/interrupt.hpp"
#include "core/stopwatch.hpp"
#include "engine/task.hpp"
#include "worker/user_kernel.hpp"

namespace lumascope {
namespace {

/// Samples cycle through this many times the cache, so that none finds its data there.
constexpr std::size_t kCacheMultiple = 10;
constexpr std::size_t kMostSlots = 128;

struct Entrant {
  std::string name;
  std::unique_ptr<Kernel> kernel;  ///< Null if it did not build.
  std::string build_error;
  Builtin::Role role = Builtin::Role::convert;
};

/// One entrant on one workspace.
struct Lane {
  const Entrant* entrant;
  const Workspace* workspace;
};

class Benchmark {
 public:
  Benchmark(Backend& backend, const BenchPlan& plan, const Progress& progress, std::stop_token stop)
      : backend_(backend), plan_(plan), progress_(progress), stop_(std::move(stop)) {}

  BenchReport run() {
    open_entrants();
    for (const Source& source : plan_.sources) {
      try {
        const std::vector<Workspace> workspaces = prepare(source);
        for (const Timing timing : plan_.timings) run_heat(source, workspaces, timing);
      } catch (const CapacityError& error) {
        report_.note(formatted("{} was left out: {}.", to_string(source.size), error.what()));
      }
    }
    for (const Entrant& entrant : entrants_) {
      if (!entrant.kernel) continue;
      for (const std::string& caveat : entrant.kernel->caveats()) report_.note(caveat);
    }
    return std::move(report_);
  }

 private:
  void open_entrants() {
    // Side by side, because a PyTorch extension takes a minute to build.
    std::vector<Task<std::unique_ptr<Kernel>>> opening;
    opening.reserve(plan_.kernels.size());
    for (const std::string& name : plan_.kernels) {
      opening.emplace_back([&](const std::stop_token& /*own*/) {
        return open_kernel(name, backend_, plan_.worker, stop_);
      });
    }
    for (std::size_t i = 0; i < opening.size(); ++i) {
      Entrant entrant{short_name(plan_.kernels[i], plan_.kernels)};
      while (!opening[i].ready(std::chrono::milliseconds(100)))
        progress_(0, "building " + entrant.name);
      try {
        entrant.kernel = opening[i].take();
      } catch (const KernelError& error) {
        entrant.build_error = error.what();
      }
      entrants_.push_back(std::move(entrant));
    }
    for (const Builtin& builtin : backend_.builtins()) {
      if (builtin.role == Builtin::Role::convert) continue;
      entrants_.push_back(
          {builtin.name, std::make_unique<BuiltinKernel>(backend_, builtin), "", builtin.role});
    }
  }

  std::size_t slots_to_outrun_cache(Size size) const {
    const std::size_t footprint = size.pixels() * kBytesPerPixel;
    return std::min(ceil_div(kCacheMultiple * backend_.device().cache_bytes, footprint),
                    kMostSlots);
  }

  std::vector<Workspace> prepare(const Source& source) {
    const bool shared = std::ranges::any_of(entrants_, [](const Entrant& entrant) {
      return entrant.kernel && entrant.kernel->placement() == Placement::shared;
    });
    std::vector<Workspace> workspaces;
    for (const bool pitched : {false, true}) {
      if (pitched && !plan_.pitched_too) continue;
      Layout layout{source.size, 1, pitched};
      // Two even for a large image, where lines that a GPU was asked to keep would be reused.
      const std::size_t fewest = backend_.device().backend == BackendKind::cuda ? 2 : 1;
      const std::size_t room = backend_.free_bytes() / 10 * 9 / layout.bytes();
      if (room == 0) throw CapacityError("it needs {} of memory", bytes_text(layout.bytes()));
      layout.slots =
          static_cast<int>(std::min(std::max(slots_to_outrun_cache(source.size), fewest), room));
      workspaces.push_back(
          {backend_.allocate(layout.bytes(), shared ? Placement::shared : Placement::device),
           layout});
      fill(workspaces.back(), source);
    }
    return workspaces;
  }

  void fill(const Workspace& workspace, const Source& source) {
    for (int slot = 0; slot < workspace.layout.slots; ++slot) {
      source.write_to(backend_, workspace.rgb(slot));
      arm(backend_, workspace, slot);
    }
  }

  std::vector<Lane> lanes_on(const std::vector<Workspace>& workspaces) {
    std::vector<Lane> lanes;
    for (const Workspace& workspace : workspaces) {
      for (const Entrant& entrant : entrants_) {
        if (workspace.layout.pitched && entrant.role != Builtin::Role::convert) continue;
        const auto refusal =
            entrant.kernel ? entrant.kernel->refusal(workspace.layout) : std::nullopt;
        if (refusal) {
          report_.note(
              formatted("Left out at {}: {}.", to_string(workspace.layout.size), *refusal));
        } else {
          lanes.push_back({&entrant, &workspace});
        }
      }
    }
    return lanes;
  }

  /// Each trial starts where the last one ended, whichever kernel that was.
  Trial next_trial(Timing timing, Size size) {
    const auto launches =
        timing == Timing::cold ? 1 : std::max<std::size_t>(slots_to_outrun_cache(size), 3);
    const Trial trial{timing, next_slot_, static_cast<int>(launches)};
    next_slot_ = trial.last_slot() + 1;
    return trial;
  }

  /// Verifies a sample like all the others, on the same data, unless the row has failed already.
  void verify(const Lane& lane, const Source& source, Timing timing, BenchRow& row) {
    if (!row.passed()) return;
    const Workspace& workspace = *lane.workspace;
    Kernel& kernel = *lane.entrant->kernel;
    try {
      // A first launch loads the kernel's code, which must not happen while the queue is held.
      kernel.run(workspace, plan_.criteria.weights);
      if (lane.entrant->role != Builtin::Role::convert) return;
      const Trial trial = next_trial(timing, source.size);
      row.audit = audit_run(backend_, workspace, trial.last_slot(), source, plan_.criteria,
                            [&] { kernel.time(workspace, trial, plan_.criteria.weights); });
    } catch (const KernelError& error) {
      row.fault = error.what();
    }
    if (row.audit.damage.input_modified) {
      row.fault = row.kernel + " modifies its input, which the others share, so it has no time.";
    }
    if (!row.fault.empty()) fill(workspace, source);
  }

  void run_heat(const Source& source, const std::vector<Workspace>& workspaces, Timing timing) {
    const Layout& layout = workspaces.front().layout;
    const std::string step = formatted("{} {}", to_string(layout.size), name_of(kTimings, timing));
    const NvtxRange whole_heat(step);
    Heat heat{.size = layout.size,
              .timing = timing,
              .cache_warm = timing == Timing::sustained &&
                            backend_.device().is_cache_warm(layout.slots * layout.size.pixels() *
                                                            kBytesPerPixel),
              .image = source.file};

    next_slot_ = 0;
    const std::vector<Lane> lanes = lanes_on(workspaces);
    std::vector<BenchRow> rows;
    std::vector<Contender> contenders;
    for (const Lane& lane : lanes) {
      rows.push_back({.kernel = lane.entrant->name,
                      .heat = report_.heats.size(),
                      .pitched = lane.workspace->layout.pitched,
                      .fault = lane.entrant->build_error});
      verify(lane, source, timing, rows.back());
      contenders.push_back({[&] {
        const NvtxRange one_sample(lane.entrant->name);
        return lane.entrant->kernel->time(*lane.workspace, next_trial(timing, layout.size),
                                          plan_.criteria.weights);
      }});
      if (!rows.back().fault.empty()) contenders.back().fault = rows.back().fault;
    }

    const auto heats = static_cast<double>(plan_.sources.size() * plan_.timings.size());
    Stopwatch since_look;
    race(contenders, plan_.rule, [&](double share) {
      throw_if_stopped(stop_);
      if (since_look.seconds() < 0.05) return;
      heat.throttled |= backend_.is_throttled();
      progress_((static_cast<double>(report_.heats.size()) + share) / heats, step);
      since_look = {};
    });
    // Again, for a kernel that goes wrong only after many launches.
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      rows[i].fault = contenders[i].fault.value_or("");
      verify(lanes[i], source, timing, rows[i]);
    }
    record(heat, lanes, rows, contenders);
  }

  void record(Heat& heat, const std::vector<Lane>& lanes, std::vector<BenchRow>& rows,
              const std::vector<Contender>& contenders) {
    const std::size_t first_row = report_.rows.size();
    std::vector<std::vector<double>> times;
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      const Builtin::Role role = lanes[i].entrant->role;
      if (role == Builtin::Role::convert) {
        if (rows[i].fault.empty()) rows[i].time = summarise(contenders[i].times);
        report_.rows.push_back(rows[i]);
        times.push_back(contenders[i].times);
        continue;
      }
      const double median = summarise(contenders[i].times).median;
      const int bytes = role == Builtin::Role::read    ? kBytesReadPerPixel
                        : role == Builtin::Role::write ? kBytesWrittenPerPixel
                                                       : 2 * kBytesWrittenPerPixel;
      heat.ceilings.push_back({rows[i].kernel, bytes, median});
      if (role != Builtin::Role::copy) heat.floor_us += median;
    }
    rank(std::span(report_.rows).subspan(first_row), times, backend_.device());
    report_.heats.push_back(heat);
  }

  Backend& backend_;
  const BenchPlan& plan_;
  const Progress& progress_;
  std::stop_token stop_;
  std::vector<Entrant> entrants_;
  int next_slot_ = 0;
  BenchReport report_{backend_.device(), plan_.criteria, plan_.rule};
};

}  // namespace

BenchReport run_benchmark(Backend& backend, const BenchPlan& plan, const Progress& progress,
                          const std::stop_token& stop) {
  return Benchmark(backend, plan, progress, stop).run();
}

}  // namespace lumascope
