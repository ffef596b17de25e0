#pragma once

// What the JSON reports have in common.

#include <nlohmann/json.hpp>

#include "bench/json.hpp"

namespace lumascope::json_parts {

using Json = nlohmann::ordered_json;

Json header(const DeviceInfo& device, const Problem& problem);
/// Null under a reference.
Json weights_json(const Problem& problem, const Weights& weights);
Json parameters_json(const Parameters& parameters);

void add_audit(Json& json, const Problem& problem, const Audit& audit, const std::string& fault);
void add_profile(Json& json, const KernelProfile& profile);
void add_advice(Json& json, const Problem& problem, const std::optional<Distance>& distance,
                const Sentences& advice);

std::string dump(const Json& json);

}  // namespace lumascope::json_parts
