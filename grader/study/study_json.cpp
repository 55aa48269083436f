#include "grader/study/study_json.hpp"

#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"

namespace pmpp::study {

using Json = nlohmann::json;

std::string study_json(Study& study, const std::vector<const Exercise*>& exercises) {
  Json list = Json::array();
  for (const Exercise* exercise : exercises) {
    const Record& record = study.record(*exercise);
    Json entry = describe(record);
    entry["id"] = exercise->id;
    entry["chapter"] = exercise->chapter;
    entry["title"] = exercise->title;
    entry["points"] = exercise->points;
    entry["capstone"] = exercise->peer.has_value();
    entry["file"] = study.file_of(*exercise).string();
    entry["lesson"] = study.lesson_of(*exercise).string();
    entry["state"] = name_of(study.state(*exercise));
    entry["best"] =
        record.best() ? Json(entry["speedups"][record.best() - record.speedups.data()]) : Json();
    list.push_back(std::move(entry));
  }
  const Exercise* current = study.workspace() ? study.current() : nullptr;
  const Json document{
      {"format", 1},
      {"workspace", study.workspace() ? Json(study.workspace()->root.string()) : Json()},
      {"current", current != nullptr ? Json(current->id) : Json()},
      {"exercises", list}};
  return dump(document, 2) + '\n';
}

}  // namespace pmpp::study
