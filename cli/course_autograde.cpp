#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/gradebook/autograding.hpp"
#include "grader/report/page.hpp"

namespace pmpp::cli {
namespace {

class CourseAutograde final : public Command {
 public:
  CourseAutograde() {
    name = "course autograde";
    summary = "What an autograder's run_autograder calls";
    examples = "  pmpp course autograde /autograder";
    options = {{"root", &root_, "DIR", "Holds source/, submission/ and submission_metadata.json"}};
    hidden = true;
  }

  int run() override {
    const Confinement confinement = gradebook::autograde(root_);
    Page(stdout).line(fmt::format("Graded on the simulator. Sandbox: {}.", name_of(confinement)));
    return 0;
  }

 private:
  std::string root_ = "/autograder";
};

}  // namespace

std::unique_ptr<Command> course_autograde_command() {
  return std::make_unique<CourseAutograde>();
}

}  // namespace pmpp::cli
