#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/profile/profile_report.hpp"
#include "grader/report/busy_line.hpp"
#include "grader/report/result_page.hpp"

namespace pmpp::cli {
namespace {

class ProfileCommand final : public Command {
 public:
  ProfileCommand() {
    name = "profile";
    summary = "Show where an exercise's time goes, line by line";
    examples =
        "  pmpp profile ch05-tiled-matmul\n"
        "  pmpp profile ch10-reduction --solution --ncu";
    options = {{"exercise", &exercise_, "ID", "The exercise (default: the current one)"},
               file_.solution_option(),
               file_.file_option(),
               {"--ncu", &with_nsight_, "", "Add Nsight Compute's figures from your GPU"},
               {"--once", &once_, "", "Only call solve once on the GPU, for a profiler to watch"},
               gpu_option(),
               model_option(),
               seed_option(),
               course_option(),
               json_option()};
  }

  int run() override {
    if (once_ && (with_nsight_ || json))
      throw UsageError("--once prints nothing, so --ncu and --json cannot go with it.");
    Study study = open_study({exercise_});
    const Course& opened = study.course();
    const Target target = file_.apply(opened, study.target(exercise_));
    const Exercise& exercise = *target.exercise;
    const fs::path& file = target.file;
    choose_gpu();
    if (once_) {
      call_once(opened, exercise, file);
      return 0;
    }
    std::optional<BusyLine> busy("Profiling " + exercise.id);
    const Profile made =
        profile(opened, exercise, file, {.seed = seed(), .model = model()}, with_nsight_);
    busy.reset();
    if (json) {
      fmt::print("{}", profile_json(made));
    } else if (Page page(stdout); made.kernels.empty()) {
      print_result(page, made.checked);
      page.line().line("There is no profile, since the simulator counted no launch.");
    } else {
      print_profile(page, made);
    }
    if (!made.kernels.empty()) return 0;
    return made.checked.verdict == Verdict::pass ? 3 : exit_status({made.checked});
  }

 private:
  std::string exercise_;
  FileChoice file_;
  bool with_nsight_ = false;
  bool once_ = false;
};

}  // namespace

std::unique_ptr<Command> profile_command() {
  return std::make_unique<ProfileCommand>();
}

}  // namespace pmpp::cli
