#include "bench/json.hpp"

#include <nlohmann/json.hpp>

#include "core/version.hpp"

namespace lumascope {
namespace {

using Json = nlohmann::ordered_json;

Json header(const DeviceInfo& device, const Criteria& criteria) {
  return {{"schema", kJsonSchema},
          {"version", kVersion},
          {"backend", name_of(kBackendKinds, device.backend)},
          {"device", device.name},
          {"driver", device.driver},
          {"peak_gbps", device.peak_gbps > 0 ? Json(device.peak_gbps) : Json()},
          {"cache_bytes", device.cache_bytes},
          {"weights", {criteria.weights.red, criteria.weights.green, criteria.weights.blue}},
          {"atol", criteria.tolerance.absolute},
          {"rtol", criteria.tolerance.relative}};
}

void add_audit(Json& json, const Audit& audit, const std::string& fault) {
  json.update({{"wrong", audit.verdict.wrong},
               {"unwritten", audit.verdict.unwritten},
               {"overrun", audit.damage.overrun},
               {"input_modified", audit.damage.input_modified},
               {"max_error", audit.verdict.max_absolute},
               {"max_ulp", audit.verdict.max_ulps},
               {"max_tolerance_share", audit.verdict.max_share},
               {"fault", fault.empty() ? Json() : Json(fault)}});
}

Json heat_json(const Heat& heat) {
  Json json = {{"width", heat.size.width},
               {"height", heat.size.height},
               {"timing", name_of(kTimings, heat.timing)}};
  if (!heat.image.empty()) json["image"] = heat.image;
  return json;
}

void add_time(Json& json, const Summary& time, const Heat& heat, const DeviceInfo& device) {
  const double gbps = gigabytes_per_second(heat.size, time.median);
  json.update({{"median_us", time.median},
               {"gbps", gbps},
               {"mean_us", time.mean},
               {"min_us", time.min},
               {"ci95_us", {time.confidence.low, time.confidence.high}},
               {"quartiles_us", {time.quartiles.low, time.quartiles.high}},
               {"samples", time.count},
               {"peak_share", device.peak_gbps > 0 ? Json(gbps / device.peak_gbps) : Json()},
               {"floor_share", heat.floor_us > 0 ? Json(heat.floor_us / time.median) : Json()}});
}

Json row_json(const BenchReport& report, const BenchRow& row) {
  const Heat& heat = report.heats[row.heat];
  Json json = {{"kernel", row.kernel}};
  json.update(heat_json(heat));
  json.update({{"pitched", row.pitched},
               {"verdict", verdict_word(row.passed())},
               {"median_us", nullptr},
               {"gbps", nullptr},
               {"rank", row.rank > 0 ? Json(row.rank) : Json()},
               {"cache_warm", heat.cache_warm},
               {"throttled", heat.throttled}});
  if (row.time) add_time(json, *row.time, heat, report.device);
  if (!row.rival.empty()) {
    json["against_best"] = {{"kernel", row.rival},
                            {"speedup", row.against_rival.speedup},
                            {"standing", name_of(kStandings, row.against_rival.standing)}};
  }
  if (row.frame) {
    const FrameParts& parts = *row.frame;
    json.update({{"transport", parts.transport},
                 {"source_us", parts.source},
                 {"kernel_us", parts.kernel},
                 {"verify_us", parts.verify},
                 {"handover_us", parts.handover},
                 {"draw_us", parts.draw}});
    if (parts.images_over_dense) json["images_over_dense"] = *parts.images_over_dense;
  }
  add_audit(json, row.audit, row.fault);
  return json;
}

std::string dump(const Json& json) {
  // File names need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string to_json(const Route& route, const Criteria& criteria,
                    const std::optional<FramesReport>& frames) {
  Json json = header(route.device, criteria);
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
               {"gbps", time ? Json(gigabytes_per_second(frames->size, *time)) : Json()},
               {"cache_warm", frames->cache_warm},
               {"diagnosis", frames->diagnosis}});
  add_audit(json, frames->audit, frames->fault);
  return dump(json);
}

std::string to_json(const BenchReport& report) {
  Json json = header(report.device, report.criteria);
  json["method"] = {{"cold", "cache hints reset, cache flushed, next buffer, one launch"},
                    {"sustained", "a lead-in, then launches back to back, each on the next buffer"},
                    {"order", "interleaved, shuffled each round"},
                    {"bytes_per_pixel", kBytesPerPixel},
                    {"noise_target", report.rule.noise},
                    {"budget_seconds", report.rule.seconds}};
  json["results"] = json["ceilings"] = Json::array();
  for (const BenchRow& row : report.rows) json["results"].push_back(row_json(report, row));
  for (const Heat& heat : report.heats) {
    for (const Heat::Ceiling& ceiling : heat.ceilings) {
      Json entry = heat_json(heat);
      entry.update(
          {{"name", ceiling.name},
           {"median_us", ceiling.median_us},
           {"gbps", gigabytes_per_second(heat.size, ceiling.median_us, ceiling.bytes_per_pixel)}});
      json["ceilings"].push_back(entry);
    }
  }
  json["notes"] = report.notes;
  return dump(json);
}

std::string to_json(const DeviceInfo& device, const Criteria& criteria,
                    std::span<const SweepReport> reports) {
  Json json = header(device, criteria);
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
                    {"verdict", verdict_word(tried.passed())},
                    {"unrepeatable", tried.unrepeatable}};
      add_audit(entry, tried.audit, tried.fault);
      json["cases"].push_back(entry);
    }
  }
  return dump(json);
}

}  // namespace lumascope
