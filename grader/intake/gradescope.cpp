#include "grader/intake/gradescope.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "grader/intake/entries.hpp"
#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

std::string text_at(const YAML::Node& node, const char* key) {
  return node[key] && node[key].IsScalar() ? std::string(trim(node[key].Scalar())) : "";
}

}  // namespace

std::map<std::string, std::vector<Student>> read_gradescope_metadata(const fs::path& file) {
  std::map<std::string, std::vector<Student>> submitters;
  try {
    for (const auto& submission : YAML::LoadFile(file)) {
      const std::string time = text_at(submission.second, ":created_at");
      for (const YAML::Node& person : submission.second[":submitters"]) {
        Student student;
        for (const char* key : {":email", ":sid", ":name"}) {
          if (!text_at(person, key).empty()) student.aliases.push_back(text_at(person, key));
        }
        if (student.aliases.empty()) continue;
        student.id = readable_name(replace_all(student.aliases.front(), "/", "%2F"));
        if (student.id.starts_with('.')) student.id.replace(0, 1, "%2E");
        if (!time.empty()) student.attempts = {time};
        submitters[submission.first.Scalar()].push_back(std::move(student));
      }
    }
  } catch (const YAML::Exception& error) {
    throw UsageError(fmt::format("{} cannot be read: {}.", gradescope_metadata_name, error.what()),
                     "Export the submissions again.");
  }
  return submitters;
}

}  // namespace pmpp
