#include <fmt/core.h>

#include <cmath>

#include "cli/command.hpp"
#include "cli/study_pages.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/result_page.hpp"

namespace pmpp::cli {
namespace {

class AmdahlCommand final : public Command {
 public:
  AmdahlCommand() {
    name = "amdahl";
    summary = "Apply Amdahl's law to two numbers, or to an exercise's times";
    examples =
        "  pmpp amdahl --parallel 0.99 --speedup 100\n"
        "  pmpp amdahl ch10-reduction";
    options = {
        {"exercise", &exercise_, "ID", "An exercise to check and time"},
        {"--parallel", &parallel_, "P", "The fraction of the time that is sped up, from 0 to 1"},
        {"--speedup", &speedup_, "S", "How many times faster that part runs"},
        file_.solution_option(),
        file_.file_option(),
        device_option(),
        gpu_option(),
        model_option(),
        course_option(),
        json_option()};
  }

  int run() override {
    if (exercise_.empty() && parallel_ && speedup_) return apply_law(*parallel_, *speedup_);
    if (!exercise_.empty() && !parallel_ && !speedup_) return analyse_exercise();
    throw UsageError("Give either an exercise, or both --parallel and --speedup.",
                     "For example:\n" + examples);
  }

 private:
  int apply_law(double parallel, double speedup) const {
    if (!(parallel >= 0 && parallel <= 1))
      throw UsageError("--parallel is a fraction from 0 to 1.", "For 95%, write 0.95.");
    if (!(speedup > 0 && std::isfinite(speedup)))
      throw UsageError("--speedup must be a number above 0.");
    if (json) {
      fmt::print("{}", amdahl_json(parallel, speedup));
      return 0;
    }
    const Amdahl law = amdahl(parallel, speedup);
    Page page(stdout);
    page.put("overall speedup ").put(fmt::format("{:.2f}x", law.overall), Tone::strong);
    page.line(fmt::format(" = 1 / ({:g} + {:g} / {:g})", 1 - parallel, parallel, speedup));
    if (parallel == 1) {
      page.line("no ceiling, since nothing is serial");
    } else {
      page.put("ceiling         ").put(fmt::format("{:.2f}x", law.ceiling), Tone::strong);
      page.line(", however fast the parallel part");
    }
    return 0;
  }

  int analyse_exercise() const {
    Study study = open_study({exercise_});
    const Result result = check_visibly(study, file_.apply(study.course(), study.target(exercise_)),
                                        {.device = device(), .seed = seed(), .model = model()});
    const bool timed = !result.performance.empty();
    if (json) {
      fmt::print("{}", timed ? amdahl_json(result) : results_json({result}));
    } else {
      Page page(stdout);
      print_result(page, result);
    }
    return result.verdict == Verdict::pass && !timed ? 3 : exit_status({result});
  }

  std::string exercise_;
  std::optional<double> parallel_;
  std::optional<double> speedup_;
  FileChoice file_;
};

}  // namespace

std::unique_ptr<Command> amdahl_command() {
  return std::make_unique<AmdahlCommand>();
}

}  // namespace pmpp::cli
