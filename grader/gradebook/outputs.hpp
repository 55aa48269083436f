#pragma once

#include "grader/batch/scoring.hpp"

// The files that grading leaves for people and for other programs.
namespace pmpp::gradebook {

using batch::Mark;
using batch::Plan;
using batch::points_text;
using batch::StudentMarks;
using Marks = std::vector<StudentMarks>;

/// All of those below, in the results folder.
void write_outputs(const Plan& plan, const Marks& marks);

/// What a student may be told of one exercise: no hidden case's values, and none of their printing.
std::string feedback_text(const Mark& mark);
std::string junit_xml(const Marks& marks);
/// For a student who has a total.
std::string gradescope_json(const StudentMarks& own);
std::string summary_html(const Plan& plan, const Marks& marks);

/// Text that stays text in HTML and XML.
std::string escape_markup(std::string_view text);

}  // namespace pmpp::gradebook
