#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/course/record.hpp"
#include "grader/report/page.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

class CourseRecord final : public Command {
 public:
  CourseRecord() {
    name = "course record";
    summary = "Write the golden files, and with --stubs remember the stubs as they are now";
    examples =
        "  pmpp course record\n"
        "  pmpp course record --stubs";
    options = {
        {"--stubs", &stubs_, "",
         "Also record the stubs. Not for a folder in which a student has edited them"},
        {"--samples", &samples_, "DIR", "Write every small case there instead, for a cross-check"},
        course_option()};
  }

  int run() override {
    const Course opened = course();
    const fs::path folder = samples_.empty() ? opened.root / "data" : fs::path(samples_);
    const std::size_t count =
        samples_.empty() ? record_golden_cases(opened) : record_samples(opened, folder);
    if (stubs_) record_stubs(opened);
    Page(stdout).line(fmt::format("Wrote {} to {}", counted(count, "case"), display_path(folder)));
    return 0;
  }

 private:
  bool stubs_ = false;
  std::string samples_;
};

}  // namespace

std::unique_ptr<Command> course_record_command() {
  return std::make_unique<CourseRecord>();
}

}  // namespace pmpp::cli
