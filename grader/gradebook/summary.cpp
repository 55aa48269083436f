#include <fmt/core.h>

#include <array>
#include <set>

#include "grader/gradebook/outputs.hpp"
#include "grader/intake/table.hpp"

namespace pmpp::gradebook {
namespace {

constexpr const char* head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: .25rem .75rem .25rem 0; border-bottom: 1px solid #8884 }
td { vertical-align: top; overflow-wrap: break-word }
.spread td:last-child { width: 70% }
.bar { height: 1.2rem; background: #3b82c4; border-radius: 2px }
</style>
)";

std::string table(const Row& header, const std::vector<Row>& rows) {
  if (rows.empty()) return "<p>None.</p>\n";
  const auto line = [](const Row& row, const char* tag) {
    std::string text = "<tr>";
    for (const std::string& cell : row)
      text += fmt::format("<{0}>{1}</{0}>", tag, escape_markup(cell));
    return text + "</tr>\n";
  };
  std::string text = "<table>\n" + line(header, "th");
  for (const Row& row : rows) text += line(row, "td");
  return text + "</table>\n";
}

std::string spread(const Marks& marks, double most) {
  std::vector<double> totals;
  for (const StudentMarks& own : marks) {
    if (own.total) totals.push_back(*own.total);
  }
  if (totals.empty() || most == 0) return "<p>There are no totals to show.</p>\n";
  std::ranges::sort(totals);
  std::array<int, 11> counts{};
  for (const double total : totals)
    ++counts[std::min(10, static_cast<int>(10 * total / most + 1e-9))];
  std::string text = fmt::format(
      "<p>{} of {} students have a total. The median is {} of {} points.</p>\n"
      "<table class=\"spread\">\n<tr><th>Total</th><th>Students</th><th></th></tr>\n",
      totals.size(), marks.size(),
      points_text((totals[totals.size() / 2] + totals[(totals.size() - 1) / 2]) / 2),
      points_text(most));
  for (int tenth = 10; tenth >= 0; --tenth) {
    text += fmt::format(
        "<tr><td>{}</td><td>{}</td><td><div class=\"bar\" style=\"width: {}%\"></div></td></tr>\n",
        tenth == 10 ? "100%" : fmt::format("{} to {}%", 10 * tenth, 10 * tenth + 9), counts[tenth],
        100 * counts[tenth] / std::ranges::max(counts));
  }
  return text + "</table>\n";
}

std::string by_exercise(const Plan& plan, const Marks& marks) {
  const Row statuses{"pass", "fail", "compile-error", "untouched", "missing"};
  std::vector<Row> rows;
  for (std::size_t i = 0; i < plan.assignment.parts.size(); ++i) {
    std::map<std::string, int> counts;
    double sum = 0;
    std::size_t scored = 0;
    for (const StudentMarks& own : marks) {
      ++counts[own.marks[i].status];
      sum += own.marks[i].score.value_or(0);
      scored += own.marks[i].score ? 1 : 0;
    }
    Row& row = rows.emplace_back(
        Row{plan.assignment.parts[i].exercise().id, scored == 0 ? "" : points_text(sum / scored)});
    for (const std::string& status : statuses) row.push_back(std::to_string(counts[status]));
    row.push_back(std::to_string(marks.size() - scored));
  }
  return table(
      {"Exercise", "Mean", "Pass", "Fail", "Compile error", "Untouched", "Missing", "No score"},
      rows);
}

std::string commonest_findings(const Plan& plan) {
  constexpr std::size_t shown = 20;
  std::map<Row, std::set<const Student*>> students;
  for (const batch::Item& item : plan.items) {
    if (!item.record) continue;
    for (const Finding& finding : item.record->findings) {
      if (finding.severity == Severity::error)
        students[{item.part->exercise().id, finding.kind + ' ' + finding.cause}].insert(
            item.student);
    }
  }
  std::multimap<std::size_t, Row, std::greater<>> ranked;
  for (const auto& [what, who] : students) {
    ranked.emplace(who.size(),
                   Row{std::to_string(who.size()), what[0], what[1], (*who.begin())->id});
  }
  std::vector<Row> rows;
  for (const auto& [count, row] : ranked) {
    if (rows.size() < shown) rows.push_back(row);
  }
  return table({"Students", "Exercise", "Finding", "For example"}, rows);
}

std::string without_score(const Marks& marks) {
  std::vector<Row> rows;
  for (const StudentMarks& own : marks) {
    for (const Mark& mark : own.marks) {
      if (!mark.score)
        rows.push_back({own.student->id, mark.item->part->exercise().id, mark.status, mark.detail});
    }
  }
  return table({"Student", "Exercise", "Status", "Why"}, rows);
}

}  // namespace

std::string summary_html(const Plan& plan, const Marks& marks) {
  const std::string& title = plan.assignment.title;
  return fmt::format(
      "{0}<title>{1}</title>\n<h1>{1}</h1>\n<p>Judged on the {2}.</p>\n<h2>Scores</h2>\n{3}"
      "<h2>Exercises</h2>\n{4}<h2>Commonest findings</h2>\n{5}<h2>Without a "
      "score</h2>\n{6}</html>\n",
      head, escape_markup(title.empty() ? "Class summary" : title),
      plan.assignment.device == DeviceKind::gpu ? "GPU" : "simulator",
      spread(marks, plan.assignment.points()), by_exercise(plan, marks), commonest_findings(plan),
      without_score(marks));
}

}  // namespace pmpp::gradebook
