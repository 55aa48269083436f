#include "grader/course/lesson_check.hpp"

#include <fmt/core.h>

#include "grader/findings/counters.hpp"

namespace pmpp {
namespace {

std::vector<std::string> read_counters(const Fields& fields, const std::string& key,
                                       CounterLevel level) {
  std::vector<std::string> choices;
  for (const Counter& counter : all_counters) {
    if (counter.level != CounterLevel::model) choices.emplace_back(counter.name);
  }
  std::vector<std::string> names = fields.texts(key);
  for (const std::string& name : names) {
    fields.require_choice(key, name, choices);
    if (find_counter(name)->level < level) {
      throw fields.complaint(
          fmt::format(R"("{}" is not counted by argument, so "of" cannot go with it)", name));
    }
  }
  return names;
}

void read_names(const Fields& fields, const Description& description, LessonBound& bound) {
  std::vector<std::string> names;
  for (const Parameter& parameter : description.parameters) {
    if (parameter.role != Role::scalar) names.push_back(parameter.name);
  }
  if (fields.has("of")) fields.require_choice("of", bound.of, names);
  for (const SizeRange& size : description.sizes) names.push_back(size.name);
  for (const std::string& name : bound.per) fields.require_choice("per", name, names);
}

LessonBound read_bound(const Fields& fields, const Description& description) {
  const CounterLevel level = fields.has("of") ? CounterLevel::argument : CounterLevel::launch;
  LessonBound bound{.what = fields.text("what"),
                    .count = read_counters(fields, "count", level),
                    .of = fields.text("of", ""),
                    .per = fields.texts("per"),
                    .per_count = read_counters(fields, "per_count", level)};
  if (bound.count.empty()) throw fields.complaint(R"("count" must name a counter)");
  read_names(fields, description, bound);

  const std::string over = fields.text("over", "call");
  fields.require_choice("over", over, {"call", "worst-launch", "busiest-launch"});
  if (over == "worst-launch") bound.over = LessonBound::Over::worst_launch;
  if (over == "busiest-launch") bound.over = LessonBound::Over::busiest_launch;

  if (fields.has("at_least")) bound.at_least = fields.number("at_least");
  if (fields.has("at_most")) bound.at_most = fields.number("at_most");
  if (!bound.at_most && bound.at_least.value_or(0) == 0) {
    throw fields.complaint(R"(without "at_most", or "at_least" above 0, this check cannot fail)");
  }
  if (bound.at_most && bound.at_least > bound.at_most) {
    throw fields.complaint(R"("at_least" is above "at_most", so nothing can pass)");
  }
  return bound;
}

}  // namespace

std::vector<LessonCheck> read_lesson_checks(const Fields& exercise,
                                            const Description& description) {
  const std::vector<std::string> bound_keys = {"what",      "count", "of",       "per",
                                               "per_count", "over",  "at_least", "at_most"};
  std::vector<std::string> keys = bound_keys;
  keys.insert(keys.end(), {"or", "expected", "advice"});
  std::vector<LessonCheck> checks;
  for (const Fields& fields : exercise.objects("lesson_checks", keys)) {
    LessonCheck check{
        {read_bound(fields, description)}, fields.text("expected", ""), fields.text("advice", "")};
    for (const Fields& other : fields.objects("or", bound_keys)) {
      check.ways.push_back(read_bound(other, description));
    }
    checks.push_back(std::move(check));
  }
  return checks;
}

}  // namespace pmpp
