#include "grader/report/json_report.hpp"

#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"

namespace pmpp {
namespace {

using Json = nlohmann::json;

std::string document(Json json) {
  json["format"] = 1;
  return dump(json, 2) + '\n';
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json describe(const std::optional<Comparison>& other) {
  if (!other) return nullptr;
  return {{"name", other->name}, {"seconds", other->seconds}, {"ratio", other->ratio}};
}

Json describe(const std::optional<Error>& error) {
  return error ? Json{{"cause", error->what()}, {"remedy", error->remedy()}} : Json();
}

Json describe(const std::optional<Schedule>& schedule) {
  if (!schedule) return nullptr;
  constexpr const char* kinds[] = {"kernel", "copy-in", "copy-out", "send", "receive"};
  Json operations = Json::array();
  for (const Operation& operation : schedule->operations) {
    if (operation.kind > Operation::Kind::receive) continue;
    const bool is_copy = operation.is_queued() && operation.kind != Operation::Kind::kernel;
    operations.push_back({{"kind", kinds[static_cast<int>(operation.kind)]},
                          {"name", operation.name},
                          {"stream", operation.stream},
                          {"bytes", is_copy ? operation.amount : 0},
                          {"start", operation.start},
                          {"end", operation.end}});
  }
  return {{"case", schedule->case_name},
          {"measured", schedule->measured},
          {"length", schedule->length},
          {"operations", operations}};
}

Json describe(const std::optional<Stages>& stages) {
  if (!stages) return nullptr;
  constexpr const char* places[] = {"cpu", "gpu", "copy-in", "copy-out", "other"};
  Json steps = Json::array();
  for (const Step& step : stages->steps) {
    steps.push_back({{"place", places[static_cast<int>(step.place)]},
                     {"name", step.name},
                     {"bytes", step.bytes},
                     {"runs", step.runs},
                     {"seconds", step.seconds},
                     {"share", stages->share(step)},
                     {"ceiling", stages->ceiling(step)}});
  }
  return {{"case", stages->case_name},
          {"estimated", !stages->estimated_for.empty()},
          {"steps", steps},
          {"next", &stages->next() - stages->steps.data()},
          {"advice", stages->advice()}};
}

Json describe_speedup(const Performance& timed) {
  return {{"case", timed.case_name},
          {"bytes", timed.work.bytes},
          {"flops", timed.work.flops},
          {"gpu", timed.gpu_name},
          {"estimated", timed.estimated},
          {"kernel", timed.kernel_speedup()},
          {"over_all_cores", timed.speedup_over_all_cores()},
          {"cores", timed.host.cores},
          {"cpu_share", timed.host.cpu_share},
          {"samples", timed.gpu.samples},
          {"reference", describe(timed.reference)},
          {"peer", describe(timed.peer)},
          {"seconds",
           {{"serial", timed.host.serial},
            {"cpu", timed.host.cpu},
            {"all_cores", timed.host.all_cores},
            {"in", timed.transfers.in_seconds},
            {"out", timed.transfers.out_seconds},
            {"gpu", timed.gpu.median},
            {"gpu_low", timed.gpu.low},
            {"gpu_high", timed.gpu.high}}},
          {"gb_per_second", timed.bytes_per_second() / 1e9},
          {"gb_per_second_ceiling", timed.ceilings.bytes_per_second / 1e9},
          {"gflop_per_second", timed.flops_per_second() / 1e9},
          {"gflop_per_second_ceiling", timed.ceilings.flops_per_second / 1e9},
          {"cautions", timed.cautions()}};
}

// An infinite ceiling becomes null.
Json describe_law(double parallel, double speedup) {
  const Amdahl law = amdahl(parallel, speedup);
  return {{"parallel_fraction", parallel},
          {"kernel_speedup", speedup},
          {"overall", law.overall},
          {"ceiling", law.ceiling}};
}

Json describe_amdahl(const Performance& timed) {
  Json json = describe_law(timed.parallel_fraction(), timed.kernel_speedup());
  json["with_transfers"] = timed.with_transfers();
  json["estimated"] = timed.estimated;
  json["limit"] = timed.limit();
  return json;
}

Json describe(const Result& result) {
  Json json{{"exercise", result.exercise},
            {"title", result.title},
            {"file", result.file},
            {"verdict", name_of(result.verdict)},
            {"device", name_of(result.device)},
            {"seed", result.seed},
            {"reused", result.reused},
            {"findings", result.findings},
            {"counted_case", result.counted_case},
            {"kernels", result.kernels},
            {"lesson", Json::array()},
            {"timeline", describe(result.timeline)},
            {"stages", describe(result.stages)},
            {"speedup", nullptr},
            {"amdahl", nullptr},
            {"other_speedups", Json::array()},
            {"not_timed", result.not_timed},
            {"cases", Json::array()},
            {"pictures", Json::array()},
            {"output", result.printed.beginning},
            {"obstacle", describe(result.obstacle)},
            {"no_gpu", describe(result.no_gpu)},
            {"not_examined", describe(result.not_examined)}};
  for (const Performance& timed : result.performance) {
    if (&timed != result.performance.data()) {
      json["other_speedups"].push_back(describe_speedup(timed));
      continue;
    }
    json["speedup"] = describe_speedup(timed);
    json["amdahl"] = describe_amdahl(timed);
  }
  for (const Performance& timed : result.smaller_sizes)
    json["smaller_sizes"].push_back(describe_speedup(timed));
  for (const LessonMeasure& measure : result.lesson) {
    json["lesson"].push_back({{"what", measure.what},
                              {"value", measure.value},
                              {"at_least", or_null(measure.at_least)},
                              {"at_most", or_null(measure.at_most)},
                              {"met", measure.is_met()}});
  }
  for (const std::string& name : result.pictures)
    json["pictures"].push_back(result.picture_folder + '/' + name);
  constexpr const char* statuses[] = {"passed", "failed", "not-run"};
  for (const CaseOutcome& outcome : result.cases) {
    json["cases"].push_back({{"name", outcome.planned.name},
                             {"status", statuses[static_cast<int>(outcome.status)]},
                             {"ranks", outcome.ranks},
                             {"reason", outcome.reason}});
  }
  return json;
}

}  // namespace

std::string results_json(const std::vector<Result>& results) {
  Json list = Json::array();
  for (const Result& result : results) list.push_back(describe(result));
  return document({{"results", list}});
}

std::string amdahl_json(double parallel, double speedup) {
  return document(describe_law(parallel, speedup));
}

std::string amdahl_json(const Result& result) {
  Json json = describe_amdahl(result.performance.front());
  json["exercise"] = result.exercise;
  json["stages"] = describe(result.stages);
  json["speedup"] = describe_speedup(result.performance.front());
  return document(json);
}

std::string doctor_json(const std::vector<Diagnosis>& diagnoses) {
  constexpr const char* statuses[] = {"ok", "note", "broken"};
  Json list = Json::array();
  for (const Diagnosis& diagnosis : diagnoses) {
    list.push_back({{"name", diagnosis.subject},
                    {"status", statuses[static_cast<int>(diagnosis.health)]},
                    {"detail", diagnosis.detail},
                    {"remedy", diagnosis.remedy}});
  }
  return document({{"ok", can_judge(diagnoses)}, {"checks", list}});
}

std::string error_json(const Error& error) {
  return document({{"error", describe(error)}});
}

}  // namespace pmpp
