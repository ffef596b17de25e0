#include "report/json_parts.hpp"

namespace lumascope {

using namespace json_parts;

namespace {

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
               {"verdict", verdict_json(row.verdict(), row.job)},
               {"median_us", nullptr},
               {"gbps", nullptr},
               {"rank", row.rank > 0 ? Json(row.rank) : Json()},
               {"cache_warm", race.cache_warm},
               {"throttled", race.throttled},
               {"buffers", race.buffers},
               {"cache_policy",
                row.profile.cache_policy.empty() ? Json() : Json(row.profile.cache_policy)}});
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
  add_audit(json, report.job, row.audit, row.fault);
  add_terms(json, row.job);
  if (row.job.kernel().is_file()) json["file"] = row.job.kernel().source;
  add_profile(json, row.profile);
  add_advice(json, report.job, row.distance, row.advice);
  return json;
}

Json winner_json(const BenchReport& report, const BenchRow& winner) {
  const auto variant = [](const BenchRow& row) {
    return Json{{"kernel", row.kernel}, {"parameters", parameters_json(row.profile.parameters)}};
  };
  Json json = variant(winner);
  json.update(race_json(report.races[winner.race]));
  json["ties"] = Json::array();
  for (const BenchRow& row : report.rows) {
    if (row.race == winner.race && row.place == BenchRow::Place::tie)
      json["ties"].push_back(variant(row));
  }
  return json;
}

/// What names a row of a baseline, and its time.
Json past_json(const PastResult& result) {
  Json json = {{"kernel", result.kernel},      {"width", result.size.width},
               {"height", result.size.height}, {"timing", result.timing},
               {"pitched", result.pitched},    {"old_median_us", result.median_us}};
  if (!result.image.empty()) json["image"] = result.image;
  if (!result.transport.empty()) json["transport"] = result.transport;
  return json;
}

void add_comparison(Json& json, const Regressions& found) {
  json["measured_longer"] = found.was_measured_longer;
  json["comparison"] = json["not_run"] = Json::array();
  for (const TimeChange& change : found.changes) {
    json["comparison"]
        .emplace_back(past_json(change.before))
        .update({{"new_median_us", change.now_us},
                 {"change", change.share()},
                 {"standing", name_of(kStandings, change.standing())},
                 {"too_noisy", change.is_too_noisy}});
  }
  for (const PastResult& result : found.not_run) json["not_run"].push_back(past_json(result));
}

}  // namespace

std::string to_json(const BenchReport& report, const std::optional<Regressions>& comparison) {
  Json json = header(report.device, report.job);
  json["verdict"] = verdict_json(report.verdict(), report.job);
  json["method"] = {
      {"cold", "cache hints reset, cache flushed, next buffer, one launch"},
      {"sustained", "a lead-in, then launches back to back, each on the next buffer"},
      {"gpumode",
       "a new input and a fill of 256 MiB before each launch, a check after it, hints not reset, "
       "ranked by the mean"},
      {"handover_us", "not measured: the time of a frame less that of its other parts"},
      {"kernel_files", "each sample has a new column of noise in its inputs, and is verified"},
      {"order", "interleaved, shuffled each round"},
      {"bytes_per_pixel", report.job.formats().bytes_per_pixel()},
      {"timer_step_us", report.timer_step_us},
      {"noise_target", report.rule.noise},
      {"budget_seconds", report.rule.seconds}};
  json["results"] = json["ceilings"] = Json::array();
  for (const BenchRow& row : report.rows) {
    json["results"].push_back(row_json(report, row));
    if (row.place == BenchRow::Place::winner) json["winners"].push_back(winner_json(report, row));
  }
  for (const RaceConditions& race : report.races) {
    for (const RaceConditions::Ceiling& ceiling : race.ceilings) {
      Json entry = race_json(race);
      entry.update({{"name", ceiling.name},
                    {"median_us", ceiling.median_us},
                    {"gbps", gigabytes_per_second(ceiling.bytes, ceiling.median_us)}});
      json["ceilings"].push_back(entry);
    }
  }
  if (comparison) add_comparison(json, *comparison);
  json["notes"] = describe(report.left_out);
  for (const std::string& note : report.notes) json["notes"].push_back(note);
  json["left_out"] = Json::array();
  for (const SkippedSize& skipped : report.left_out)
    json["left_out"].push_back(skipped_json(skipped));
  for (const ClipReport& clip : report.clips) json["clips"].push_back(clip_json(clip));
  return dump(json);
}

}  // namespace lumascope
