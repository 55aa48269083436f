#include "grader/course/course_file.hpp"

#include <fmt/core.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <set>

#include "grader/course/fields.hpp"
#include "grader/course/own_problems.hpp"
#include "grader/problems/registry.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr int course_format = 1;

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

void narrow(const Fields& fields, SizeRange& range) {
  const SizeRange widest = range;
  range.min = fields.whole("min", range.min);
  range.max = fields.whole("max", range.max);
  range.multiple_of = fields.whole("multiple_of", range.multiple_of);
  range.power_of_two = range.power_of_two || fields.flag("power_of_two");
  if (range.min < widest.min || range.max > widest.max || range.min > range.max) {
    throw fields.complaint("\"min\" and \"max\" must lie within the problem's " +
                           promise_text(widest));
  }
  if (range.multiple_of == 0 || range.multiple_of % widest.multiple_of != 0 ||
      range.max % range.multiple_of != 0 ||
      (range.power_of_two && !std::has_single_bit<std::uint64_t>(range.max))) {
    throw fields.complaint(
        fmt::format("the largest size, {}, must itself keep the rule", range.max));
  }
}

void read_sizes(const Fields& fields, Description& description) {
  const std::vector<std::string> names = names_of(description.sizes);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (fields.has("sizes") && fields.object("sizes", names).has(names[i])) {
      narrow(fields.object("sizes", names)
                 .object(names[i], {"min", "max", "multiple_of", "power_of_two"}),
             description.sizes[i]);
    }
    if (fields.has("counted")) {
      std::int64_t& size = description.counted.sizes[i];
      size = fields.object("counted", names).whole(names[i], size);
    }
  }
}

// The course's own comes first, so that a new problem in pmpp breaks no course.
const Problem& read_problem(const Fields& fields, const fs::path& root, bool is_needed) {
  const std::string name = fields.text("problem");
  if (is_plain_name(name) && fs::exists(problem_file(root, name)))
    return is_needed ? load_own_problem(problem_file(root, name)) : unloaded_problem(name);
  if (all_problems().contains(name)) return all_problems().at(name);
  fields.require_choice("problem", name, problem_names(root));
  throw fields.complaint(display_path(problem_file(root, name)) + " cannot be read");
}

Task read_task(const Fields& fields, const Problem& problem) {
  const std::string pointers = fields.text("pointers", "device");
  fields.require_choice("pointers", pointers, {"device", "host", "pinned"});
  Task task{&problem, problem.describe(), pointers != "device", pointers == "pinned",
            fields.text("split", "")};

  std::vector<Parameter>& parameters = task.description.parameters;
  for (const std::string& scratch : fields.texts("scratch")) {
    fields.require_choice("scratch", scratch, names_of(parameters));
    Parameter& parameter = *std::ranges::find(parameters, scratch, &Parameter::name);
    if (parameter.role != Role::input)
      throw fields.complaint("only an input array can be \"scratch\"");
    parameter.role = Role::scratch;
  }
  read_sizes(fields, task.description);
  return task;
}

std::vector<std::string> read_libraries(const Fields& fields) {
  std::vector<std::string> libraries = fields.texts("libraries");
  if (!std::ranges::all_of(libraries, is_plain_name)) {
    throw fields.complaint(R"("libraries" must hold plain names, such as "cublas")");
  }
  return libraries;
}

void read_overlap_and_ranks(const Fields& fields, Exercise& exercise) {
  const Task& task = exercise.task;
  if (task.split.empty() != (std::ranges::count(exercise.libraries, "mpi") == 0))
    throw fields.complaint(R"("split" and the library "mpi" go together)");
  if (!task.split.empty()) {
    std::vector<Parameter> counts = task.description.parameters;
    std::erase_if(counts, [](const Parameter& parameter) {
      return parameter.role != Role::scalar || parameter.type != Type::i32;
    });
    fields.require_choice("split", task.split, names_of(counts));
  }
  exercise.timeline = fields.flag("timeline");
  if (!fields.has("overlap")) return;
  exercise.overlap = fields.text("overlap");
  fields.require_choice("overlap", exercise.overlap, {task.split.empty() ? "copies" : "messages"});
}

std::optional<Peer> read_peer(const Fields& exercise) {
  if (!exercise.has("peer")) return std::nullopt;
  const Fields fields = exercise.object("peer", {"name", "ceiling", "libraries"});
  Peer peer{fields.text("name"), fields.text("ceiling", ""), read_libraries(fields)};
  if (fields.has("ceiling"))
    fields.require_choice("ceiling", peer.ceiling, {"bandwidth", "arithmetic", "cpu"});
  return peer;
}

std::optional<double> read_transfer_limit(const Fields& fields, const Task& task) {
  if (!fields.has("pipeline")) return std::nullopt;
  const double limit = fields.object("pipeline", {"transfers_at_most"}).number("transfers_at_most");
  if (!task.host_pointers || limit < 1) {
    throw fields.complaint(
        R"(a "pipeline" needs "pointers": "host", and "transfers_at_most" of 1 or more)");
  }
  return limit;
}

Exercise read_exercise(const Fields& fields, int chapter, const Problem& problem) {
  Exercise exercise{.id = fields.text("id"),
                    .chapter = chapter,
                    .title = fields.text("title"),
                    .points = fields.number("points", 10),
                    .peer = read_peer(fields),
                    .hints = fields.texts("hints"),
                    .task = {&problem},
                    .libraries = read_libraries(fields),
                    .minimum_capability =
                        static_cast<int>(std::lround(10 * fields.number("minimum_capability", 0))),
                    .tolerated_races = fields.texts("tolerated_races"),
                    .allow_cub = fields.flag("allow_cub")};
  const std::string prefix = chapter_name(chapter) + '-';
  if (!is_plain_name(exercise.id) || !exercise.id.starts_with(prefix)) {
    throw fields.complaint(fmt::format(
        "the id must start with \"{}\" and hold only small letters, digits and hyphens", prefix));
  }
  if (problem.describe == nullptr) return exercise;

  exercise.task = read_task(fields, problem);
  exercise.lesson_checks = read_lesson_checks(fields, exercise.task.description);
  read_overlap_and_ranks(fields, exercise);
  exercise.transfer_limit = read_transfer_limit(fields, exercise.task);
  for (const std::string& argument : exercise.tolerated_races) {
    fields.require_choice("tolerated_races", argument,
                          names_of(exercise.task.description.parameters));
  }
  return exercise;
}

}  // namespace

bool is_plain_name(std::string_view name) {
  return !name.empty() &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos;
}

std::vector<std::string> problem_names(const fs::path& root) {
  std::vector<std::string> names = own_problem_names(root);
  for (const auto& [name, problem] : all_problems()) names.push_back(name);
  return names;
}

Course read_course(const fs::path& root, const std::string& needed) {
  const fs::path file = root / course_file_name;
  const nlohmann::json json = read_json(file);
  if (json.contains("format") && json["format"].is_number() && json["format"] > course_format) {
    throw Error(display_path(file) + " was written for a newer pmpp.", "Update pmpp.");
  }
  const Fields top(json, display_path(file), {"format", "title", "chapters"});
  if (top.whole("format") != course_format) throw top.complaint("\"format\" must be 1");

  Course course{.root = root, .title = top.text("title", "")};
  std::set<std::string> ids;
  for (const Fields& chapter : top.objects("chapters", {"number", "title", "exercises"})) {
    const int number = chapter.whole("number");
    course.chapters.push_back({number, chapter.text("title")});
    const std::vector<std::string> keys = {"id",
                                           "title",
                                           "problem",
                                           "points",
                                           "peer",
                                           "hints",
                                           "pointers",
                                           "scratch",
                                           "sizes",
                                           "counted",
                                           "libraries",
                                           "minimum_capability",
                                           "tolerated_races",
                                           "lesson_checks",
                                           "overlap",
                                           "timeline",
                                           "pipeline",
                                           "split",
                                           "allow_cub"};
    for (const Fields& fields : chapter.objects("exercises", keys)) {
      const Problem& problem = read_problem(fields, root, fields.text("id") == needed);
      course.exercises.push_back(read_exercise(fields, number, problem));
      if (!ids.insert(course.exercises.back().id).second)
        throw fields.complaint("this id is used twice");
    }
  }
  if (course.exercises.empty()) throw top.complaint("there are no exercises");
  return course;
}

}  // namespace pmpp
