#include "bench/json.hpp"

#include <nlohmann/json.hpp>

#include "core/version.hpp"

namespace lumascope {
namespace {

using Json = nlohmann::ordered_json;

Json header(const DeviceInfo& device, const Problem& problem) {
  return {{"schema", kJsonSchema},
          {"version", kVersion},
          {"backend", name_of(kBackendKinds, device.backend)},
          {"device", device.name},
          {"driver", device.driver},
          {"peak_gbps", device.peak_gbps > 0 ? Json(device.peak_gbps) : Json()},
          {"cache_bytes", device.cache_bytes},
          {"pixels", to_string(problem.formats)},
          {"weights", {problem.weights.red, problem.weights.green, problem.weights.blue}},
          {"atol", problem.tolerance.absolute},
          {"rtol", problem.tolerance.relative},
          {"ulp_tolerance", problem.tolerance.ulps}};
}

void add_audit(Json& json, const Problem& problem, const Audit& audit, const std::string& fault) {
  json.update({{"pixels", to_string(problem.formats)},
               {"wrong", audit.verdict.wrong},
               {"unwritten", audit.verdict.unwritten},
               {"overrun", audit.guards.overrun},
               {"input_modified", audit.guards.input_modified},
               {"overread", audit.guards.overread},
               {"finished_late", audit.guards.finished_late},
               {"max_error", audit.verdict.max_absolute},
               {"max_ulp", audit.verdict.max_ulps},
               {"max_tolerance_share", audit.verdict.max_share},
               {"fault", fault.empty() ? Json() : Json(fault)}});
}

Json race_json(const RaceConditions& race) {
  Json json = {{"width", race.size.width},
               {"height", race.size.height},
               {"timing", name_of(kTimings, race.timing)}};
  if (!race.image.empty()) json["image"] = race.image;
  return json;
}

void add_time(Json& json, const Summary& time, double gbps, const RaceConditions& race,
              const DeviceInfo& device) {
  json.update({{"median_us", time.median},
               {"gbps", gbps},
               {"mean_us", time.mean},
               {"min_us", time.min},
               {"ci95_us", {time.confidence.low, time.confidence.high}},
               {"quartiles_us", {time.quartiles.low, time.quartiles.high}},
               {"samples", time.count},
               {"peak_share", device.peak_gbps > 0 ? Json(gbps / device.peak_gbps) : Json()},
               {"floor_share", race.floor_us > 0 ? Json(race.floor_us / time.median) : Json()}});
}

Json row_json(const BenchReport& report, const BenchRow& row) {
  const RaceConditions& race = report.races[row.race];
  Json json = {{"kernel", row.kernel}};
  json.update(race_json(race));
  json.update({{"pitched", row.pitched},
               {"verdict", verdict_word(row.passed())},
               {"median_us", nullptr},
               {"gbps", nullptr},
               {"rank", row.rank > 0 ? Json(row.rank) : Json()},
               {"cache_warm", race.cache_warm},
               {"throttled", race.throttled},
               {"buffers", race.buffers},
               {"cache_policy", row.cache_policy.empty() ? Json() : Json(row.cache_policy)}});
  if (row.time) add_time(json, *row.time, report.gbps_of(row), race, report.device);
  if (!row.rival.empty()) {
    json["against_best"] = {{"kernel", row.rival},
                            {"speedup", row.against_rival.speedup},
                            {"standing", name_of(kStandings, row.against_rival.standing)}};
  }
  if (row.frame) {
    const FrameParts& parts = *row.frame;
    json.update({{"transport", parts.transport},
                 {"source_us", parts.source},
                 {"flush_us", parts.flush},
                 {"kernel_us", parts.kernel},
                 {"verify_us", parts.verify},
                 {"handover_us", parts.handover},
                 {"draw_us", parts.draw}});
    if (parts.images_over_dense) json["images_over_dense"] = *parts.images_over_dense;
  }
  add_audit(json, report.problem, row.audit, row.fault);
  return json;
}

Json sweep_summary(const SweepReport& sweep) {
  const SweepCase* smallest = sweep.smallest_failure();
  return {{"verdict", verdict_word(sweep.passed())},
          {"cases", sweep.cases.size()},
          {"failures", sweep.failures()},
          {"smallest_failure", smallest == nullptr
                                   ? Json()
                                   : Json{{"width", smallest->size.width},
                                          {"height", smallest->size.height},
                                          {"pattern", name_of(kPatterns, smallest->pattern)}}}};
}

std::string dump(const Json& json) {
  // File names need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string to_json(const Route& route, const Problem& problem,
                    const std::optional<FramesReport>& frames) {
  Json json = header(route.device, problem);
  const bool draws = route.transport != TransportKind::automatic;
  json.update({{"transport", draws ? Json(name_of(kTransportKinds, route.transport)) : Json()},
               {"vulkan_device", draws ? Json(route.adapter.name) : Json()},
               {"why_not_zero_copy", route.why_not_better}});
  if (!frames) return dump(json);
  const std::optional<double>& time = frames->kernel_us;
  json.update({{"kernel", frames->kernel},
               {"width", frames->size.width},
               {"height", frames->size.height},
               {"frames", frames->frames},
               {"verdict", verdict_word(frames->passed())},
               {"median_us", time ? Json(*time) : Json()},
               {"gbps", time ? Json(gigabytes_per_second(problem.bytes_moved(frames->size), *time))
                             : Json()},
               {"cache_warm", frames->cache_warm},
               {"diagnosis", frames->diagnosis}});
  if (frames->sweep) json["sweep"] = sweep_summary(*frames->sweep);
  add_audit(json, problem, frames->audit, frames->fault);
  return dump(json);
}

std::string to_json(const BenchReport& report) {
  Json json = header(report.device, report.problem);
  json["method"] = {
      {"cold", "cache hints reset, cache flushed, next buffer, one launch"},
      {"sustained", "a lead-in, then launches back to back, each on the next buffer"},
      {"gpumode",
       "the same buffers, cache flushed before each launch, hints not reset, ranked by the mean"},
      {"handover_us", "not measured: the time of a frame less that of its other parts"},
      {"kernel_files", "each sample has a new column of noise in its inputs, and is verified"},
      {"order", "interleaved, shuffled each round"},
      {"bytes_per_pixel", report.problem.formats.bytes_per_pixel()},
      {"timer_step_us", report.timer_step_us},
      {"noise_target", report.rule.noise},
      {"budget_seconds", report.rule.seconds}};
  json["results"] = json["ceilings"] = Json::array();
  for (const BenchRow& row : report.rows) json["results"].push_back(row_json(report, row));
  for (const RaceConditions& race : report.races) {
    for (const RaceConditions::Ceiling& ceiling : race.ceilings) {
      Json entry = race_json(race);
      entry.update({{"name", ceiling.name},
                    {"median_us", ceiling.median_us},
                    {"gbps", gigabytes_per_second(race.size.pixels() * ceiling.bytes_per_pixel,
                                                  ceiling.median_us)}});
      json["ceilings"].push_back(entry);
    }
  }
  json["notes"] = report.notes;
  return dump(json);
}

std::string to_json(const DeviceInfo& device, const Problem& problem,
                    std::span<const SweepReport> reports) {
  Json json = header(device, problem);
  json["verdict"] = verdict_word(std::ranges::all_of(reports, &SweepReport::passed));
  json["diagnosis"] = json["notes"] = json["cases"] = Json::array();
  for (const SweepReport& report : reports) {
    const std::string prefix = reports.size() > 1 ? report.kernel + ": " : "";
    if (!report.build_error.empty()) json["diagnosis"].push_back(report.build_error);
    for (const std::string& sentence : report.diagnosis)
      json["diagnosis"].push_back(prefix + sentence);
    for (const std::string& note : report.notes) json["notes"].push_back(note);
    for (const SweepCase& tried : report.cases) {
      Json entry = {{"kernel", report.kernel},
                    {"width", tried.size.width},
                    {"height", tried.size.height},
                    {"pattern", name_of(kPatterns, tried.pattern)},
                    {"seed", tried.seed ? Json(*tried.seed) : Json()},
                    {"verdict", verdict_word(tried.passed())},
                    {"unrepeatable", tried.unrepeatable},
                    {"keeps_old_result", tried.keeps_old_result}};
      add_audit(entry, problem, tried.audit, tried.fault);
      json["cases"].push_back(entry);
    }
  }
  return dump(json);
}

}  // namespace lumascope
