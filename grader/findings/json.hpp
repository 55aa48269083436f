#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "grader/findings/simulation.hpp"

namespace pmpp {

void to_json(nlohmann::json& json, const Finding& finding);
void from_json(const nlohmann::json& json, Finding& finding);
void to_json(nlohmann::json& json, const LaunchRecord& launch);
void from_json(const nlohmann::json& json, LaunchRecord& launch);

/// JSON text in which bytes that are not UTF-8 are replaced, since students' text can be anything.
std::string dump(const nlohmann::json& json, int indent = -1);

std::string to_text(const SimulationSettings& settings);
std::string to_text(const SimulationReport& report);
SimulationSettings parse_simulation_settings(std::string_view text);
SimulationReport parse_simulation_report(std::string_view text);

}  // namespace pmpp
