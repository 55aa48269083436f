#include "grader/batch/assignment.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grader/course/fields.hpp"
#include "grader/course/own_problems.hpp"
#include "grader/support/text.hpp"

namespace pmpp::batch {
namespace {

constexpr int assignment_format = 1;

void read_credit(const Fields& fields, const Course& course, DeviceKind device, Part& part) {
  const std::vector<std::string> groups{"small", "medium", "large", "lesson", "speed"};
  const Fields credit = fields.object("credit", groups);
  for (const std::string& group : groups) {
    if (credit.number(group, 0) == 0) continue;
    if (device == DeviceKind::simulator && (group == "large" || group == "speed"))
      throw credit.complaint(fmt::format(R"("{}" needs "device": "gpu")", group));
    if (group == "lesson" && !teaches_technique(with_problem(course, part.exercise())))
      throw credit.complaint("this exercise has no lesson check");
    part.credit[group] = credit.number(group);
  }
  if (part.credit.empty()) throw credit.complaint("some group must have a weight");
  if (!fields.has("speed")) return;
  const Fields speed = fields.object("speed", {"full", "zero"});
  part.full_speed_ratio = speed.number("full", part.full_speed_ratio);
  part.no_speed_ratio = speed.number("zero", part.no_speed_ratio);
  if (part.no_speed_ratio <= part.full_speed_ratio)
    throw speed.complaint(R"("zero" must be a larger ratio than "full")");
}

Part read_part(const Fields& fields, const Course& course, DeviceKind device) {
  std::vector<std::string> ids;
  ids.reserve(course.exercises.size());
  for (const Exercise& exercise : course.exercises) ids.push_back(exercise.id);
  const std::string id = lower_case(trim(fields.text("id")));
  fields.require_choice("id", id, ids);
  const Exercise& exercise = *std::ranges::find(course.exercises, id, &Exercise::id);
  Part part{{&exercise, fields.texts("files")}, fields.number("points", exercise.points)};
  if (fields.has("credit")) read_credit(fields, course, device, part);
  if (fields.has("speed") && !part.is_timed())
    throw fields.complaint(R"("speed" needs a weight under "credit")");
  return part;
}

Moment read_deadline(const Fields& fields) {
  const std::string text = fields.text("due");
  try {
    return parse_moment(text);
  } catch (const UsageError& error) {
    throw fields.complaint("\"due\" cannot be read", error.what() + (' ' + error.remedy()));
  }
}

LatePolicy read_late_policy(const Fields& top) {
  const Fields fields =
      top.object("late", {"due", "grace_minutes", "percent_per_day", "most_percent", "extensions"});
  LatePolicy policy{read_deadline(fields), fields.number("grace_minutes", 0),
                    fields.number("percent_per_day"), fields.number("most_percent", 100)};
  if (policy.most_percent > 100) throw fields.complaint("\"most_percent\" cannot pass 100");
  for (const Fields& extension : fields.objects("extensions", {"student", "due"})) {
    Moment due = read_deadline(extension);
    if (!due.offset_seconds) due.offset_seconds = policy.due.offset_seconds;
    policy.extensions.emplace_back(extension.text("student"), due);
  }
  return policy;
}

Assignment read_fields(const fs::path& file, const Course& course) {
  const nlohmann::json json = read_json(file);
  const Fields top(json, display_path(file),
                   {"format", "title", "device", "seed", "time_limit", "exercises", "late"});
  if (top.whole("format", assignment_format) != assignment_format)
    throw top.complaint("this format is for a newer pmpp", "Update pmpp.");
  const std::string device = lower_case(top.text("device"));
  top.require_choice("device", device, {"gpu", "sim", "simulator"});
  Assignment assignment{top.text("title", ""),
                        device == "gpu" ? DeviceKind::gpu : DeviceKind::simulator,
                        top.text("seed", ""), top.number("time_limit", 10)};
  if (assignment.time_limit_seconds == 0) throw top.complaint("\"time_limit\" must be above 0");
  for (const Fields& fields :
       top.objects("exercises", {"id", "points", "files", "credit", "speed"})) {
    Part part = read_part(fields, course, *assignment.device);
    for (const Part& earlier : assignment.parts) {
      if (&earlier.exercise() == &part.exercise()) throw fields.complaint("it is listed twice");
      for (const std::string& name : part.wanted.other_names) {
        if (std::ranges::count(earlier.wanted.other_names, name) > 0)
          throw fields.complaint(fmt::format("\"{}\" names another exercise too", name));
      }
    }
    assignment.parts.push_back(std::move(part));
  }
  if (assignment.parts.empty()) throw top.complaint("\"exercises\" must list at least one");
  if (top.has("late")) assignment.late = read_late_policy(top);
  return assignment;
}

}  // namespace

double Assignment::points() const {
  double sum = 0;
  for (const Part& part : parts) sum += part.points;
  return sum;
}

Assignment read_assignment(const fs::path& file, const Course& course) {
  try {
    return read_fields(file, course);
  } catch (const Error& error) {
    throw UsageError(error.what(), replace_all(error.remedy(), "authoring.md", "grading.md"));
  }
}

}  // namespace pmpp::batch
