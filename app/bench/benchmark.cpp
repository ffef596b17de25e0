#include "bench/benchmark.hpp"

#include "bench/nvtx_range.hpp"
#include "bench/racer.hpp"
#include "core/stopwatch.hpp"
#include "os/interrupt.hpp"
#include "verify/cost.hpp"
#include "verify/diagnosis/other_readings.hpp"
#include "worker/user_kernel.hpp"

namespace lumascope {
namespace {

/// One run of --bench: a race for each source and timing.
class Benchmark {
 public:
  Benchmark(Backend& backend, const BenchPlan& plan, const Progress& progress, std::stop_token stop)
      : backend_(backend),
        plan_(plan),
        progress_(progress),
        stop_(std::move(stop)),
        entries_(open_entries(backend, plan, progress, stop_)) {}

  BenchReport run() {
    report_.timer_step_us = backend_.clock->measure_step_us();
    try {
      for (const Source& source : plan_.sources) run_races(source);
      for (const SourceLoader& load : plan_.images) run_races(load());
      for (const BenchmarkEntry& entry : entries_) advise_on(entry);
    } catch (const Interrupted&) {
      throw InterruptedWith(std::move(report_));
    }
    for (const BenchmarkEntry& entry : entries_) {
      if (!entry.kernel) continue;
      for (const std::string& caveat : entry.kernel->profile().caveats) report_.note(caveat);
      doubt_reading_of(entry);
    }
    return std::move(report_);
  }

 private:
  void leave_out(const Source& source, SkippedSize::Cause cause, const std::string& reason,
                 bool is_needed) {
    report_.leave_out({source.size, source.file, cause, reason, is_needed});
  }

  void run_races(const Source& source) {
    input_bounds_.clear();
    if (const auto refusal = plan_.job.on(source).refusal()) {
      if (plan_.are_sources_named) throw InputError("{}", *refusal);
      return leave_out(source, SkippedSize::Cause::kernel_limit, *refusal, false);
    }
    for (const BenchmarkEntry& entry : entries_) {
      if (UserKernel* file = entry.kernel ? UserKernel::of(*entry.kernel) : nullptr)
        file->forget_sizes();
    }
    try {
      std::vector<Track> tracks = lay_tracks(source);
      for (const Timing timing : plan_.timings) run_race(tracks, timing);
    } catch (const CapacityError& error) {
      leave_out(source, cause_of(error), error.what(), plan_.are_sources_named);
    }
    // Or this source's images would take up the room of the next one's.
    for (const BenchmarkEntry& entry : entries_) {
      if (entry.kernel) release_workspace(*entry.kernel);
    }
  }

  /// A bare kernel that fails may only have been launched wrongly. The variants of a sweep have
  /// other labels, and are left alone.
  void doubt_reading_of(const BenchmarkEntry& entry) {
    const auto failed = std::ranges::find_if(report_.rows, [&](const BenchRow& row) {
      return row.label() == entry.name && row.verdict() == Check::failed;
    });
    if (failed == report_.rows.end()) return;
    const std::string doubt = doubt_reading(backend_, *entry.kernel, entry.job,
                                            report_.races[failed->race].size, {}, stop_);
    if (!doubt.empty()) report_.note(formatted("{}: {}", entry.name, doubt));
  }

  /// After the races, which the emulator would disturb. It needs builds of its own, so of a sweep's
  /// variants only a winner has its lines counted.
  void advise_on(const BenchmarkEntry& entry) {
    std::shared_ptr<const CostByLine> cost;
    for (BenchRow& row : report_.rows) {
      const bool is_its = row.kernel == entry.name && row.job.kernel() == entry.job.kernel();
      if (!is_its || !row.distance || !row.profile.facts) continue;
      if (!cost && !row.distance->is_at_limit() &&
          (row.profile.parameters.empty() || row.place == BenchRow::Place::winner))
        cost = count_cost(*entry.kernel, entry.job);
      row.profile.cost = cost;
      row.advice = advise(*row.profile.facts, *row.distance, report_.races[row.race].size.pixels(),
                          cost.get());
    }
  }

  std::vector<Track> lay_tracks(const Source& source) {
    const int others = count_processes(entries_);
    std::vector<Track> tracks;
    for (const bool pitched : {false, true}) {
      if (pitched && !plan_.pitched_too) continue;
      tracks.emplace_back(backend_, plan_.job.on(source), pitched, others);
    }
    return tracks;
  }

  /// Whether the entry can race there. If not, the report says why.
  bool admits(const Track& track, const BenchmarkEntry& entry) {
    using enum SkippedSize::Cause;
    const Layout& layout = track.workspace().layout();
    if (layout.pitched && !entry.converts()) return false;
    if (entry.error && !entry.error->blames_kernel()) {
      leave_out(track.source(), missing_tool, entry.error->what(), true);
      return false;
    }
    const Job job = entry.job.on(track.source());
    std::optional<std::string> refusal;
    if (job.formats() != plan_.job.formats()) {
      refusal = formatted("{} takes {}", entry.name, to_string(job.formats()));
    } else if (job.output() != layout.output || job.batch() != plan_.job.batch()) {
      refusal = formatted("{} has another output size or batch than the rest", entry.name);
    } else if (entry.kernel) {
      refusal = entry.kernel->refusal(job, layout);
    }
    if (refusal)
      leave_out(track.source(), kernel_limit, *refusal, plan_.are_sources_named && !layout.pitched);
    return !refusal;
  }

  /// Once for each source, whatever the timings.
  void check_bounds(Racer& racer) {
    if (racer.row.pitched) return;
    Check& outcome = racer.row.audit.guards.input_bounds;
    if (!input_bounds_.contains(&racer.entry)) racer.check_bounds();
    outcome = input_bounds_.try_emplace(&racer.entry, outcome).first->second;
    if (outcome == Check::not_run && racer.entry.has_own_process() && racer.row.passed())
      report_.note("Reads outside the input could not always be looked for.");
  }

  /// Each has been verified once.
  std::vector<Racer> line_up(std::vector<Track>& tracks, Timing timing) {
    std::vector<Racer> racers;
    for (Track& track : tracks) {
      for (const BenchmarkEntry& entry : entries_) {
        if (!admits(track, entry)) continue;
        Racer racer(backend_, entry, track, timing, plan_.rule);
        racer.row.race = report_.races.size();
        try {
          racer.verify();
          check_bounds(racer);
          racers.push_back(std::move(racer));
        } catch (const CapacityError& error) {
          leave_out(track.source(), cause_of(error), error.what(), plan_.are_sources_named);
        }
      }
    }
    return racers;
  }

  RaceConditions conditions_on(const Track& track, Timing timing) const {
    const Layout& layout = track.workspace().layout();
    const DeviceInfo& device = backend_.device;
    return {.size = track.source().size,
            .timing = timing,
            .cache_warm =
                timing == Timing::sustained &&
                device.is_cache_warm(layout.slots * plan_.job.bytes_moved(track.source().size)),
            .image = track.source().file,
            .buffers = timing == Timing::gpumode ? 1 : layout.slots,
            .launches = timing == Timing::sustained ? track.sustained_launches() : 1};
  }

  void run_race(std::vector<Track>& tracks, Timing timing) {
    RaceConditions conditions = conditions_on(tracks.front(), timing);
    const std::string step =
        formatted("{} {}", to_string(conditions.size), name_of(kTimings, timing));
    const NvtxRange whole_race(step);

    std::vector<Racer> racers = line_up(tracks, timing);
    std::vector<Sampler> samplers;
    for (Racer& racer : racers) {
      samplers.push_back({[&] {
        const NvtxRange one_sample(racer.entry.name);
        const TrialTime time = racer.sample();
        conditions.cache_warm |= time.cache_warm;
        return time.microseconds;
      }});
      if (!racer.row.fault.empty()) samplers.back().fault = racer.row.fault;
    }

    const auto races =
        static_cast<double>((plan_.sources.size() + plan_.images.size()) * plan_.timings.size());
    Stopwatch since_look;
    progress_(static_cast<double>(report_.races.size()) / races, step);
    race(samplers, plan_.rule, [&](double share) {
      throw_if_stopped(stop_);
      if (since_look.seconds() < 0.05) return;
      conditions.throttled |= backend_.clock->is_throttled();
      progress_((static_cast<double>(report_.races.size()) + share) / races, step);
      since_look = {};
    });
    for (std::size_t i = 0; i < racers.size(); ++i) racers[i].finish(samplers[i].fault);
    const auto has_too_few = [](const Sampler& one) {
      return !one.fault && std::ssize(one.times) < kFewestRounds;
    };
    if (std::ranges::any_of(samplers, has_too_few))
      report_.note("Some races had time for too few samples to show a difference: raise --budget.");
    record(conditions, racers, samplers);
  }

  std::int64_t bytes_of_pass(Builtin::Role role, Size size) const {
    const Job job = plan_.job.on(size);
    const std::int64_t read = job.input().size.pixels() * job.formats().bytes_read();
    const std::int64_t written = job.output().size.pixels() * job.output().format.pixel_bytes();
    if (role == Builtin::Role::same_bytes) return read + written;
    if (role == Builtin::Role::copy) return 2 * std::min(read, written);
    return role == Builtin::Role::read ? read : written;
  }

  void record(RaceConditions& conditions, std::vector<Racer>& racers,
              const std::vector<Sampler>& samplers) {
    const std::size_t first_row = report_.rows.size();
    std::vector<std::vector<double>> times;
    std::map<bool, double> yardstick_us;  // On dense rows, and on padded ones.
    for (std::size_t i = 0; i < racers.size(); ++i) {
      const BenchmarkEntry& entry = racers[i].entry;
      BenchRow& row = racers[i].row;
      if (entry.converts()) {
        if (row.fault.empty()) row.time = summarise(samplers[i].times);
        if (row.time && entry.name == KernelSpec{}.source)
          yardstick_us[row.pitched] = row.time->median;
        (entry.is_yardstick ? report_.yardstick_rows : report_.rows).push_back(row);
        if (!entry.is_yardstick) times.push_back(samplers[i].times);
        continue;
      }
      const double median = summarise(samplers[i].times).median;
      conditions.ceilings.push_back(
          {row.kernel, bytes_of_pass(entry.role, conditions.size), median});
      // The copy is of one input and one output, so it is no measure for a kernel that has more.
      const bool moves_as_much =
          conditions.ceilings.back().bytes == plan_.job.bytes_moved(conditions.size);
      if (entry.role == Builtin::Role::same_bytes && moves_as_much) yardstick_us[false] = median;
      if (entry.role == Builtin::Role::read || entry.role == Builtin::Role::write)
        conditions.floor_us += median;
    }
    const std::span rows = std::span(report_.rows).subspan(first_row);
    refuse_impossible_times(rows, conditions, backend_.device, plan_.job);
    rank(rows, times,
         {report_.timer_step_us, backend_.device.process_offset_us, conditions.ranks_by_mean()});
    for (BenchRow& row : rows) {
      const bool is_measured = row.profile.facts || !plan_.job.makes_gray();
      if (!row.passed() || !row.time || !is_measured || !yardstick_us.contains(row.pitched))
        continue;
      row.distance = {row.time->median, yardstick_us[row.pitched],
                      report_.timer_step_us + backend_.device.process_offset_us};
    }
    if (!is_a_bound(conditions.floor_us, rows)) conditions.floor_us = 0;
    if (conditions.buffers == 1 && conditions.timing != Timing::gpumode &&
        backend_.device.backend == BackendKind::cuda) {
      report_.note(formatted(
          "At {} there was memory for one buffer only, so a launch may find lines of the last one "
          "in the cache.",
          to_string(conditions.size)));
    }
    report_.races.push_back(conditions);
  }

  Backend& backend_;
  const BenchPlan& plan_;
  const Progress& progress_;
  std::stop_token stop_;
  std::vector<BenchmarkEntry> entries_;
  std::map<const BenchmarkEntry*, Check> input_bounds_;  ///< On the present source.
  BenchReport report_{backend_.device, plan_.job, plan_.rule};
};

}  // namespace

BenchReport run_benchmark(Backend& backend, const BenchPlan& plan, const Progress& progress,
                          const std::stop_token& stop) {
  return Benchmark(backend, plan, progress, stop).run();
}

}  // namespace lumascope
