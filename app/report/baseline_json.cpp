
#include <nlohmann/json.hpp>

#include "report/json.hpp"

namespace lumascope {

Baseline parse_baseline(std::string_view text, std::string_view origin) {
  try {
    const auto json = nlohmann::json::parse(text);
    if (const int schema = json.at("schema"); schema > kJsonSchema)
      throw InputError("{}: written by a newer Lumascope (schema {})", origin, schema);
    Baseline baseline{json.at("device")};
    for (const auto& row : json.at("results")) {
      const auto verdict = row.value("verdict", nlohmann::json("pass"));
      // A wrong kernel's time is nothing to live up to.
      if (row.at("median_us").is_null() || verdict == "fail" || verdict.is_null()) continue;
      const auto quartiles = row.value("quartiles_us", std::array<double, 2>{});
      const auto confidence = row.value("ci95_us", std::array<double, 2>{});
      const auto parameters = row.value("parameters", std::map<std::string, std::string>{});
      const auto out_size = row.value("out_size", nlohmann::json());
      const auto arguments = row.value("args", nlohmann::json());
      baseline.results.push_back(
          {label_with(row.at("kernel"), {parameters.begin(), parameters.end()}),
           {row.at("width"), row.at("height")},
           row.at("timing"),
           row.value("transport", ""),
           row.value("pitched", false),
           row.at("median_us"),
           quartiles[1] - quartiles[0],
           row.value("image", ""),
           row.value("pixels", PastResult{}.pixels),
           label_with(row.value("file", row.at("kernel").get<std::string>()),
                      {parameters.begin(), parameters.end()}),
           (confidence[1] - confidence[0]) / 2,
           out_size.is_null() ? "" : out_size.get<std::string>(),
           row.value("batch", 1),
           arguments.empty() ? "" : arguments.dump()});
    }
    return baseline;
  } catch (const nlohmann::json::parse_error& error) {
    throw InputError("{}: not the JSON of a --bench run: a syntax error at byte {}", origin,
                     error.byte);
  } catch (const nlohmann::json::exception&) {
    throw InputError("{}: not the JSON of a --bench run: make one with --bench --json FILE",
                     origin);
  }
}

}  // namespace lumascope
