#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"
#include "grader/gradebook/outputs.hpp"
#include "grader/report/findings_page.hpp"
#include "grader/support/text.hpp"

namespace pmpp::gradebook {
namespace {

// The golden case is in every copy of the course. In any other, values and indices come from hidden
// data, and so does whatever the student's code chose to say when it crashed.
Finding for_student(const Finding& finding) {
  if (finding.case_name.empty() || finding.case_name.ends_with("(golden)") ||
      finding.kind == "lesson")
    return finding;
  return {
      .kind = finding.kind,
      .severity = finding.severity,
      .where = finding.where,
      .message = fmt::format("Seen in a hidden case: {}. `pmpp check` shows the details on data "
                             "of your own.",
                             replace_all(finding.cause, "-", " ")),
      .advice = finding.kind == "wrong-output" ? "" : finding.advice};
}

void print_mark(Page& page, const Mark& mark) {
  const batch::Item& item = *mark.item;
  page.line(fmt::format("{}: {}, {}", item.part->exercise().id, mark.status,
                        mark.score ? fmt::format("{} of {} points", points_text(mark.score),
                                                 points_text(item.part->points))
                                   : "no score yet"));
  // Why the machine failed is for the instructor, and may name their files.
  if (mark.status != "ungraded") page.paragraph(mark.detail, 2);
  if (mark.penalty > 0) {
    page.line(fmt::format("  Late: {} less {} points.", points_text(mark.raw),
                          points_text(mark.penalty)));
  }
  if (item.manual.score) page.line("  This score was set by hand.");
  if (!item.record || !mark.raw) return;
  std::vector<std::string> earned;
  for (const std::string& group : item.record->groups) {
    if (item.part->credit.contains(group)) earned.push_back(group);
  }
  if (!earned.empty()) page.line("  Credit for: " + join(earned, ", "));
  if (item.record->speed_ratio) {
    page.line(fmt::format("  Your time is {:.2f} times the course solution's.",
                          *item.record->speed_ratio));
  }
  std::vector<Finding> findings;
  std::ranges::transform(item.record->findings, std::back_inserter(findings), for_student);
  print_findings(page, findings, findings.size());
}

}  // namespace

std::string feedback_text(const Mark& mark) {
  Page page;
  print_mark(page, mark);
  return page.text();
}

std::string gradescope_json(const StudentMarks& own) {
  nlohmann::json tests = nlohmann::json::array();
  for (const Mark& mark : own.marks) {
    const batch::Part& part = *mark.item->part;
    tests.push_back({{"name", part.exercise().id},
                     {"score", *mark.score},
                     {"max_score", part.points},
                     {"status", mark.status == "pass" ? "passed" : "failed"},
                     {"output", feedback_text(mark)}});
  }
  // Gradescope's default format would render a student's HTML.
  return dump({{"score", *own.total},
               {"output_format", "text"},
               {"test_output_format", "text"},
               {"test_name_format", "text"},
               {"stdout_visibility", "hidden"},
               {"tests", tests}},
              1) +
         '\n';
}

std::string junit_xml(const Marks& marks) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const StudentMarks& own : marks) {
    const std::string student = escape_markup(own.student->id);
    std::string cases;
    int failures = 0;
    int errors = 0;
    for (const Mark& mark : own.marks) {
      cases += fmt::format(R"(    <testcase name="{}" classname="{}">)",
                           mark.item->part->exercise().id, student);
      if (mark.status != "pass") {
        ++(mark.raw ? failures : errors);
        cases += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", mark.raw ? "failure" : "error",
                             mark.status, escape_markup(feedback_text(mark)));
      }
      cases += "</testcase>\n";
    }
    xml += fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}  </testsuite>\n",
        student, own.marks.size(), failures, errors, cases);
  }
  return xml + "</testsuites>\n";
}

}  // namespace pmpp::gradebook
