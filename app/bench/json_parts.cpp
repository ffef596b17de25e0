#include "bench/json_parts.hpp"

#include "core/version.hpp"
#include "verify/reference.hpp"

namespace lumascope::json_parts {

Json weights_json(const Problem& problem, const Weights& weights) {
  return problem.reference ? Json() : Json{weights.red, weights.green, weights.blue};
}

Json parameters_json(const Parameters& parameters) {
  Json json = Json::object();
  for (const auto& [name, value] : parameters) json[name] = value;
  return json;
}

Json header(const DeviceInfo& device, const Problem& problem) {
  return {{"schema", kJsonSchema},
          {"version", kVersion},
          {"backend", name_of(kBackendKinds, device.backend)},
          {"device", device.name},
          {"driver", device.driver},
          {"peak_gbps", device.peak_gbps > 0 ? Json(device.peak_gbps) : Json()},
          {"cache_bytes", device.cache_bytes},
          {"pixels", to_string(problem.formats)},
          {"weights", weights_json(problem, problem.weights)},
          {"reference", problem.reference ? Json(problem.reference->spec().source) : Json()},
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

void add_profile(Json& json, const KernelProfile& profile) {
  json.update({{"parameters", parameters_json(profile.parameters)},
               {"kernel_flags", profile.compiler_flags}});
  if (!profile.assumptions.empty())
    json.update({{"launch_flags", profile.launch_flags}, {"assumed", profile.assumptions}});
  if (!profile.facts) return;
  const KernelFacts& facts = *profile.facts;
  json["code"] = {{"registers", facts.registers},
                  {"spill_bytes", facts.spill_bytes},
                  {"local_bytes", facts.local_bytes},
                  {"shared_bytes", facts.shared_bytes},
                  {"block_threads", facts.block_threads},
                  {"occupancy", facts.occupancy},
                  {"load_widths", widths_in(facts.load_widths)},
                  {"store_widths", widths_in(facts.store_widths)},
                  {"double_instructions", facts.double_operations}};
}

void add_advice(Json& json, const Problem& problem, const std::optional<Distance>& distance,
                const Sentences& advice) {
  if (distance)
    json.update(
        {{problem.reference ? "over_copy" : "over_tuned", distance->ratio()}, {"advice", advice}});
}

std::string dump(const Json& json) {
  // File names need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace lumascope::json_parts
