#include "bench/json_parts.hpp"

namespace lumascope {

using namespace json_parts;

namespace {

Json sweep_summary(const SweepReport& sweep) {
  const SweepCase* smallest = sweep.smallest_failure();
  return {{"verdict", sweep.was_left_out() ? Json() : Json(verdict_word(sweep.passed()))},
          {"cases", sweep.cases.size()},
          {"failures", sweep.failures()},
          {"smallest_failure", smallest == nullptr
                                   ? Json()
                                   : Json{{"width", smallest->size.width},
                                          {"height", smallest->size.height},
                                          {"pattern", name_of(kPatterns, smallest->pattern)}}}};
}

void add_kernel_file(Json& json, const std::optional<infer::Reading>& bare) {
  if (!bare) {
    json["dimensions"] = nullptr;
    json["arguments"] = Json::array();
    for (const auto& [name, role] :
         {std::pair{"rgb", "input"}, {"gray", "output"}, {"width", "width"}, {"height", "height"}})
      json["arguments"].push_back({{"name", name}, {"role", role}});
    return;
  }
  json.update({{"dimensions", bare->dimensions},
               {"block", {bare->block.width, bare->block.height}},
               {"arguments", Json::array()},
               {"assumed", to_string(*bare)}});
  for (const infer::Argument& argument : bare->arguments) {
    json["arguments"].push_back({{"name", argument.name},
                                 {"role", name_of(infer::kRoles, argument.role)},
                                 {"type", argument.declared}});
  }
}

Json route_json(const Route& route, const Problem& problem) {
  Json json = header(route.device, problem);
  const bool draws = route.transport != TransportKind::automatic;
  json.update({{"transport", draws ? Json(name_of(kTransportKinds, route.transport)) : Json()},
               {"vulkan_device", draws ? Json(route.adapter.name) : Json()},
               {"why_not_zero_copy", route.why_not_better}});
  return json;
}

}  // namespace

std::string to_json(const Route& route, const Problem& problem, const KernelSpec& file,
                    const std::optional<infer::Reading>& bare) {
  Json json = route_json(route, problem);
  json.update({{"kernel", file.source}, {"entry", bare ? bare->entry : file.function()}});
  add_kernel_file(json, bare);
  return dump(json);
}

std::string to_json(const Route& route, const Problem& problem,
                    const std::optional<FramesReport>& frames) {
  Json json = route_json(route, problem);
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
  add_profile(json, frames->profile);
  add_advice(json, problem, frames->distance, frames->advice);
  return dump(json);
}

std::string to_json(const DeviceInfo& device, const Problem& problem, const ConvertReport& report) {
  Json json = header(device, problem);
  json.update({{"kernel", report.kernel},
               {"converted", std::ranges::count_if(report.files, &ConvertedFile::is_converted)},
               {"files", Json::array()},
               {"notes", report.notes}});
  for (const ConvertedFile& file : report.files) {
    Json entry = {{"input", file.input.empty() ? Json() : Json(file.input)},
                  {"output", file.error ? Json() : Json(file.output)},
                  {"verdict", file.audit ? Json(verdict_word(file.audit->passed())) : Json()},
                  {"error", file.error ? Json(*file.error) : Json()},
                  {"notes", file.notes}};
    if (file.has_faulted) entry["verdict"] = verdict_word(false);
    if (!file.error) entry.update({{"width", file.size.width}, {"height", file.size.height}});
    if (file.audit) add_audit(entry, problem, *file.audit, "");
    json["files"].push_back(entry);
  }
  return dump(json);
}

std::string to_json(const DeviceInfo& device, const Problem& problem,
                    std::span<const SweepReport> reports) {
  Json json = header(device, problem);
  json["verdict"] = verdict_word(std::ranges::all_of(reports, &SweepReport::passed));
  json["diagnosis"] = json["notes"] = json["kernels"] = json["cases"] = Json::array();
  for (const SweepReport& report : reports) {
    const std::string prefix = reports.size() > 1 ? report.label() + ": " : "";
    Json kernel = {{"kernel", report.kernel},
                   {"verdict", verdict_word(report.passed())},
                   {"pixels", to_string(report.problem.formats)},
                   {"weights", weights_json(report.problem, report.problem.weights)}};
    add_profile(kernel, report.profile);
    json["kernels"].push_back(kernel);
    if (!report.build_error.empty()) json["diagnosis"].push_back(report.build_error);
    for (const std::string& sentence : report.diagnosis)
      json["diagnosis"].push_back(prefix + sentence);
    for (const std::string& note : report.notes) json["notes"].push_back(note);
    for (const SweepCase& tried : report.cases) {
      Json entry = {{"kernel", report.kernel},
                    {"parameters", parameters_json(report.profile.parameters)},
                    {"width", tried.size.width},
                    {"height", tried.size.height},
                    {"pattern", name_of(kPatterns, tried.pattern)},
                    {"pitched", tried.pitched},
                    {"seed", tried.seed ? Json(*tried.seed) : Json()},
                    {"verdict", verdict_word(tried.passed())},
                    {"unrepeatable", tried.unrepeatable},
                    {"keeps_old_result", tried.keeps_old_result},
                    {"keeps_addresses", tried.keeps_addresses}};
      if (!tried.image.empty()) entry.update({{"pattern", nullptr}, {"image", tried.image}});
      add_audit(entry, report.problem, tried.audit, tried.fault);
      json["cases"].push_back(entry);
    }
  }
  return dump(json);
}

}  // namespace lumascope
