#include "grader/gradebook/outputs.hpp"

#include <fmt/core.h>

#include "grader/intake/table.hpp"
#include "grader/support/text.hpp"

namespace pmpp::gradebook {
namespace {

Table grades_table(const Plan& plan, const Marks& marks) {
  Table table{.header = {"student"}};
  for (const batch::Part& part : plan.assignment.parts) table.header.push_back(part.exercise().id);
  table.header.emplace_back("total");
  for (const StudentMarks& own : marks) {
    Row& row = table.rows.emplace_back(Row{own.student->id});
    for (const Mark& mark : own.marks) row.push_back(points_text(mark.score));
    row.push_back(points_text(own.total));
  }
  return table;
}

Table details_table(const Marks& marks) {
  Table table{.header = {"student", "exercise", "status", "speed_ratio", "raw", "penalty",
                         "override", "score", "reason", "detail"}};
  for (const StudentMarks& own : marks) {
    for (const Mark& mark : own.marks) {
      const batch::Item& item = *mark.item;
      table.rows.push_back({own.student->id, item.part->exercise().id, mark.status,
                            item.record ? points_text(item.record->speed_ratio) : "",
                            points_text(mark.raw), points_text(mark.penalty),
                            points_text(item.manual.score), points_text(mark.score),
                            item.manual.reason, mark.detail});
    }
  }
  return table;
}

std::string student_feedback(const Plan& plan, const StudentMarks& own) {
  const std::string& title = plan.assignment.title;
  std::string text = printable(title.empty() ? own.student->id : title + ", " + own.student->id);
  text += own.total ? fmt::format(": {} of {} points\n", points_text(own.total),
                                  points_text(plan.assignment.points()))
                    : ": not fully graded yet\n";
  for (const Mark& mark : own.marks) text += '\n' + feedback_text(mark);
  return text;
}

// JPlag and Dolos choose their C++ parsers by this ending.
void write_similarity(const Plan& plan, const fs::path& root) {
  const auto copy = [&](const fs::path& from, const Exercise& exercise, const std::string& name) {
    if (fs::exists(from)) write_file(root / exercise.id / (name + ".cpp"), read_file(from));
  };
  for (const batch::Part& part : plan.assignment.parts) {
    copy(plan.course.stub_file(part.exercise()), part.exercise(), "base/stub");
    copy(plan.course.solution_file(part.exercise()), part.exercise(),
         "submissions/_course-solution");
  }
  for (const batch::Item& item : plan.items) {
    if (item.match.status == Match::Status::found)
      copy(plan.file_of(item), item.part->exercise(), "submissions/" + item.student->id);
  }
}

}  // namespace

void write_outputs(const Plan& plan, const Marks& marks) {
  const fs::path& root = plan.folder.root;
  for (const char* folder : {"gradescope", "similarity"}) fs::remove_all(root / folder);
  write_file(root / "grades.csv", to_csv(grades_table(plan, marks)));
  write_file(root / "details.csv", to_csv(details_table(marks)));
  write_file(root / "junit.xml", junit_xml(marks));
  write_file(root / "summary.html", summary_html(plan, marks));
  for (const StudentMarks& own : marks) {
    write_file(root / "feedback" / (own.student->id + ".txt"), student_feedback(plan, own));
    if (own.total)
      write_file(root / "gradescope" / own.student->id / "results.json", gradescope_json(own));
  }
  write_similarity(plan, root / "similarity");
}

std::string escape_markup(std::string_view text) {
  constexpr std::pair<const char*, const char*> replacements[] = {
      {"&", "&amp;"},
      {"<", "&lt;"},
      {">", "&gt;"},
      {"\"", "&quot;"},
      // Valid UTF-8, but no characters of XML.
      {"\xEF\xBF\xBE", "?"},
      {"\xEF\xBF\xBF", "?"}};
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line));
  std::string escaped = join(lines, "\n");
  for (const auto& [from, to] : replacements) escaped = replace_all(escaped, from, to);
  return escaped;
}

}  // namespace pmpp::gradebook
