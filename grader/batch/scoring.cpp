#include "grader/batch/scoring.hpp"

#include <fmt/core.h>

#include "grader/support/text.hpp"

namespace pmpp::batch {
namespace {

using Status = Match::Status;

double rounded(double points) {
  return std::round(100 * points) / 100;
}

double share_earned(const Part& part, const Record& record) {
  if (part.credit.empty()) return record.verdict == Verdict::pass ? 1 : 0;
  double earned = 0;
  double all = 0;
  for (const auto& [group, weight] : part.credit) {
    all += weight;
    if (std::ranges::count(record.groups, group) > 0) earned += weight;
    if (group != "speed" || record.verdict != Verdict::pass) continue;
    const double span = part.no_speed_ratio - part.full_speed_ratio;
    earned += weight * std::clamp((part.no_speed_ratio - *record.speed_ratio) / span, 0.0, 1.0);
  }
  return earned / all;
}

Mark raw_mark(const Item& item) {
  const std::string status = name_of(item.match.status);
  const std::string files = join(item.match.files, ", ");
  switch (item.match.status) {
    case Status::missing:
    case Status::untouched:
      return {&item, status, {}, 0};
    case Status::duplicate:
      return {&item, status, "These differ: " + files};
    case Status::unmatched:
      if (!item.manual.file.empty())
        return {
            &item, status,
            fmt::format("overrides.csv picks {}, which is not among: {}", item.manual.file, files)};
      return {&item, status,
              "Its name is not that of an exercise, but this may be meant: " + files};
    case Status::refused:
      return {&item, status, item.student->refusal};
    case Status::found:
      break;
  }
  if (item.is_pending()) return {&item, "ungraded", "It has not been checked."};
  const Record& record = *item.record;
  if (record.verdict == Verdict::ungraded) return {&item, "ungraded", record.obstacle};
  return {&item,
          name_of(record.verdict),
          {},
          rounded(item.part->points * share_earned(*item.part, record))};
}

// Empty if it is late by an unknown time that matters.
std::optional<double> late_percent(const LatePolicy& policy, const Item& item,
                                   const Moment* extension) {
  const std::string& time =
      item.manual.submitted.empty() ? item.match.submitted : item.manual.submitted;
  if (time.empty()) {
    if (!item.student->marked_late) return 0;
    const bool is_flat = policy.percent_per_day >= policy.most_percent && policy.grace_minutes == 0;
    return is_flat && extension == nullptr ? std::optional(policy.most_percent) : std::nullopt;
  }
  // As on a calendar, a deadline of 23:59 lasts through that minute.
  Moment due = extension != nullptr ? *extension : policy.due;
  if (due.wall_seconds % 60 == 0) due.wall_seconds += 59;
  const double seconds = seconds_after(due, parse_moment(time));
  if (seconds <= 60 * policy.grace_minutes) return 0;
  return std::min(policy.most_percent, policy.percent_per_day * std::ceil(seconds / (24 * 3600)));
}

Mark mark_item(const Item& item, const std::optional<LatePolicy>& policy, const Moment* extension) {
  Mark mark = raw_mark(item);
  const std::optional<double> percent =
      policy && mark.raw > 0 ? late_percent(*policy, item, extension) : 0;
  if (!percent) mark.detail = "It is marked late, and the download does not say by how much.";
  if (mark.raw && percent) {
    mark.penalty = rounded(*mark.raw * *percent / 100);
    mark.score = rounded(*mark.raw - mark.penalty);
  }
  if (item.manual.score) mark.score = rounded(*item.manual.score);
  return mark;
}

}  // namespace

std::vector<StudentMarks> mark_class(const Plan& plan) {
  const std::optional<LatePolicy>& policy = plan.assignment.late;
  std::map<const Student*, const Moment*> extensions;
  // Somebody with an extension may well not have handed in yet, so that is no error.
  for (std::size_t i = 0; policy && i < policy->extensions.size(); ++i) {
    const auto& [name, due] = policy->extensions[i];
    extensions[find_student(plan.folder.students, name)] = &due;
  }
  std::vector<StudentMarks> all;
  for (const Student& student : plan.folder.students) {
    StudentMarks& own = all.emplace_back(StudentMarks{&student, {}, 0});
    for (const Item& item : plan.items_of(student)) {
      const Mark& mark = own.marks.emplace_back(mark_item(item, policy, extensions[&student]));
      own.total =
          own.total && mark.score ? std::optional(rounded(*own.total + *mark.score)) : std::nullopt;
    }
  }
  return all;
}

std::string points_text(std::optional<double> points) {
  return points ? fmt::format("{}", rounded(*points)) : "";
}

}  // namespace pmpp::batch
