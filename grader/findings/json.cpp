#include "grader/findings/json.hpp"

#include <nlohmann/json.hpp>

namespace pmpp {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RelatedLine, where, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineCounts, where, counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AccessSample, where, space, kind, variable, size, positions,
                                   cost, ideal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SimulatedModule, ptx, debug_ptx)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SimulationSettings, modules, student_folders, seed,
                                   instruction_limit, examine, count, examine_debug,
                                   tolerated_races, report_file)

void to_json(Json& json, const Finding& finding) {
  json = finding.where;
  json["kind"] = finding.kind;
  json["cause"] = finding.cause;
  json["severity"] = finding.severity == Severity::error ? "error" : "note";
  json["message"] = finding.message;
  json["advice"] = finding.advice;
  json["related"] = finding.related;
  json["picture"] = finding.picture;
  json["case"] = finding.case_name;
  json["kernel"] = finding.kernel;
  json["variable"] = finding.variable;
  if (finding.block) json["block"] = *finding.block;
  if (finding.thread) json["thread"] = *finding.thread;
}

void from_json(const Json& json, Finding& finding) {
  json.get_to(finding.where);
  json.at("kind").get_to(finding.kind);
  json.at("cause").get_to(finding.cause);
  finding.severity = json.at("severity") == "error" ? Severity::error : Severity::note;
  json.at("message").get_to(finding.message);
  json.at("advice").get_to(finding.advice);
  json.at("related").get_to(finding.related);
  json.at("picture").get_to(finding.picture);
  json.at("case").get_to(finding.case_name);
  json.at("kernel").get_to(finding.kernel);
  json.at("variable").get_to(finding.variable);
  if (json.contains("block")) finding.block = json["block"].get<Index3>();
  if (json.contains("thread")) finding.thread = json["thread"].get<Index3>();
}

// Counters sit beside the launch's own fields, as `check --json` promises.
void to_json(Json& json, const LaunchRecord& launch) {
  json = launch.counts;
  json["name"] = launch.name;
  json["symbol"] = launch.symbol;
  json["grid"] = launch.grid;
  json["block"] = launch.block;
  json["shared_bytes"] = launch.shared_bytes;
  json["lines"] = launch.lines;
  json["arguments"] = launch.arguments;
  json["samples"] = launch.samples;
}

void from_json(const Json& json, LaunchRecord& launch) {
  json.at("name").get_to(launch.name);
  json.at("symbol").get_to(launch.symbol);
  json.at("grid").get_to(launch.grid);
  json.at("block").get_to(launch.block);
  json.at("shared_bytes").get_to(launch.shared_bytes);
  json.at("lines").get_to(launch.lines);
  json.at("arguments").get_to(launch.arguments);
  json.at("samples").get_to(launch.samples);
  for (const auto& [key, value] : json.items()) {
    if (value.is_number_unsigned() && key != "shared_bytes") value.get_to(launch.counts[key]);
  }
}

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string to_text(const SimulationSettings& settings) {
  return dump(settings);
}

std::string to_text(const SimulationReport& report) {
  Json json{{"findings", report.findings},
            {"launches", report.launches},
            {"instructions", report.instructions}};
  if (report.unsupported) json["unsupported"] = *report.unsupported;
  return dump(json);
}

SimulationSettings parse_simulation_settings(std::string_view text) {
  return Json::parse(text).get<SimulationSettings>();
}

SimulationReport parse_simulation_report(std::string_view text) {
  const Json json = Json::parse(text);
  SimulationReport report;
  json.at("findings").get_to(report.findings);
  json.at("launches").get_to(report.launches);
  json.at("instructions").get_to(report.instructions);
  if (json.contains("unsupported")) report.unsupported = json["unsupported"].get<Finding>();
  return report;
}

}  // namespace pmpp
