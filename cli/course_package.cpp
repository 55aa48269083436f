#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/study_pages.hpp"
#include "grader/authoring/autograder.hpp"
#include "grader/authoring/student_copy.hpp"
#include "grader/batch/assignment.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

class CoursePackage final : public Command {
 public:
  CoursePackage() {
    name = "course package";
    summary = "Make a copy for students, with no solutions, or an autograder for Gradescope";
    examples =
        "  pmpp course package --out for-students\n"
        "  pmpp course package ch02 ch03 --out lab1.zip\n"
        "  pmpp course package --gradescope --assignment lab1.json --out autograder.zip";
    options = {
        {"exercises", &names_, "ID", "Exercises or chapters (default: the whole course)"},
        {"--assignment", &assignment_, "FILE", "Take the exercises that this file lists"},
        {"--gradescope", &gradescope_, "", "Make the autograder, which students must not get"},
        {"--out", &out_, "PATH", "A new folder, or a .zip file"},
        course_option()};
  }

  int run() override {
    if (out_.empty()) throw UsageError("Say where the package goes, as in --out for-students.zip.");
    if (gradescope_) authoring::require_zip_name(out_);
    const Course opened = course();
    const std::vector<const Exercise*> exercises = choose(opened);
    const authoring::Bundle bundle =
        gradescope_ ? authoring::gradescope_autograder(opened, exercises, assignment_)
                    : authoring::student_copy(opened, exercises);
    const bool is_zip = lower_case(out_).ends_with(".zip");
    (is_zip ? authoring::write_zip : authoring::write_folder)(bundle, out_);

    Page(stdout)
        .line(fmt::format("Wrote {}, with {} and no solutions.", display_path(out_),
                          counted(exercises.size(), "exercise")))
        .paragraph(gradescope_ ? "Upload it as the assignment's autograder. It holds the hidden "
                                 "seed, so keep it from students."
                               : "Its README.md tells students how to begin.");
    warn_of_public_solutions(authoring::publicly_solved(opened, exercises));
    return 0;
  }

 private:
  std::vector<const Exercise*> choose(const Course& opened) const {
    if (assignment_.empty()) return chosen_or_all(opened, names_);
    if (!names_.empty()) throw UsageError("Give exercises or --assignment, not both.");
    std::vector<const Exercise*> exercises;
    for (const batch::Part& part : batch::read_assignment(assignment_, opened).parts)
      exercises.push_back(&part.exercise());
    return exercises;
  }

  static void warn_of_public_solutions(const std::vector<std::string>& ids) {
    if (ids.empty()) return;
    warn(Error(fmt::format("Every installation of pmpp has the solution to {}.",
                           ids.size() > 5 ? counted(ids.size(), "exercise") + " of these"
                                          : join(ids, ", ")),
               "For graded work, change the task or write a problem of your own."));
  }

  std::vector<std::string> names_;
  std::string assignment_;
  std::string out_;
  bool gradescope_ = false;
};

}  // namespace

std::unique_ptr<Command> course_package_command() {
  return std::make_unique<CoursePackage>();
}

}  // namespace pmpp::cli
