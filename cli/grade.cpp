#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/gradebook/outcome_report.hpp"
#include "grader/report/result_page.hpp"
#include "grader/support/host.hpp"

namespace pmpp::cli {
namespace {

class Grade final : public Command {
 public:
  Grade() {
    name = "grade";
    summary = "Grade a whole class, from an LMS download or a folder for each student";
    examples =
        "  pmpp grade submissions.zip --dry-run\n"
        "  pmpp grade submissions.zip --out results --assignment lab1.json --roster export.csv\n"
        "  pmpp grade submissions.zip --out results --device gpu --slurm --sbatch=--time=30\n"
        "  pmpp grade --out results --replay 1001";
    options = {
        {"submissions", &download_, "PATH",
         "A folder or archive (default: those already in --out)"},
        {"--out", &out_, "DIR", "Where results are kept. A second run redoes only what changed"},
        {"--assignment", &assignment_, "FILE", "Exercises, points, device and late policy"},
        {"--roster", &roster_, "FILE", "A gradebook export or class list, to fill in"},
        {"--column", &column_, "NAME", "The roster's column for this assignment"},
        {"--dry-run", &dry_run_, "", "Only list missing, duplicate, unmatched and untouched files"},
        {"--replay", &replayed_, "STUDENT", "Repeat their checks from the stored source and seed"},
        device_option(),
        {"--jobs", &jobs_, "N", "Cores to keep busy (default: all)"},
        {"--sandbox", &sandbox_, "", "Default: the first that works", {"landlock", "bubblewrap"}},
        {"--disposable", &disposable_, "", "Use no sandbox, since this machine is thrown away"},
        {"--slurm", &slurm_, "", "Send the work to Slurm as a job array"},
        {"--throttle", &throttle_, "N", "With --slurm: the most tasks at once"},
        {"--per-task", &per_task_, "N", "With --slurm: students in each task (default: 10)"},
        {"--sbatch", &sbatch_, "OPTION", "With --slurm: pass this on, as in --sbatch=--mem=8G"},
        {"--task", &task_, "N", "Do one task of the array. Slurm's nodes use this"},
        course_option(),
        json_option()};
  }

  int run() override {
    const gradebook::Request request = make_request();
    const Course opened = course();
    if (task_) {
      gradebook::grade_task(opened, request, *task_);
      return 0;
    }
    if (!replayed_.empty()) return replay(opened, request);
    const gradebook::Outcome outcome = gradebook::grade(opened, request);
    if (json) {
      fmt::print("{}", outcome_json(outcome));
    } else {
      Page page(stdout);
      print_outcome(page, request, outcome);
    }
    return dry_run_ || outcome.open.empty() ? 0 : 3;
  }

 private:
  gradebook::Request make_request() const {
    if (out_.empty() && (!dry_run_ || download_.empty()))
      throw UsageError(
          "Say where the results go, as in `pmpp grade submissions.zip --out results`.");
    if (jobs_ && (*jobs_ < 1 || *jobs_ > 1024)) throw UsageError("--jobs must be from 1 to 1024.");
    if (disposable_ && !sandbox_.empty())
      throw UsageError("Give --sandbox or --disposable, not both.");
    if (!slurm_ && (throttle_ || per_task_ || !sbatch_.empty()))
      throw UsageError("--throttle, --per-task and --sbatch go with --slurm.");
    if (!replayed_.empty() && (json || !download_.empty() || !assignment_.empty()))
      throw UsageError("--replay uses what is stored in --out, and prints for people.");

    gradebook::Request request{download_, out_, assignment_, roster_, column_, device()};
    request.dry_run = dry_run_;
    request.judging = {.jobs = static_cast<int>(jobs_.value_or(usable_cores())),
                       .on_progress = gradebook::progress_bar()};
    for (const Confinement way :
         {Confinement::landlock, Confinement::bubblewrap, Confinement::none}) {
      if ((disposable_ ? "none" : sandbox_) == name_of(way)) request.judging.confinement = way;
    }
    if (slurm_) request.slurm = {per_task_.value_or(10), throttle_.value_or(0), sbatch_};
    return request;
  }

  int replay(const Course& opened, const gradebook::Request& request) const {
    int status = 0;
    gradebook::replay(opened, request, replayed_,
                      [&](const Result& result, std::optional<Verdict> stored) {
                        Page page(stdout);
                        print_result(page, result);
                        const bool same = stored == result.verdict;
                        page.line().line(same ? "That is the verdict on record."
                                              : fmt::format("The verdict on record is {}.",
                                                            stored ? name_of(*stored) : "missing"),
                                         same ? Tone::good : Tone::bad);
                        page.line();
                        if (!same) status = 1;
                      });
    return status;
  }

  std::string download_;
  std::string out_;
  std::string assignment_;
  std::string roster_;
  std::string column_;
  std::string replayed_;
  std::string sandbox_;
  std::vector<std::string> sbatch_;
  bool dry_run_ = false;
  bool disposable_ = false;
  bool slurm_ = false;
  std::optional<std::uint64_t> jobs_;
  std::optional<std::uint64_t> throttle_;
  std::optional<std::uint64_t> per_task_;
  std::optional<std::uint64_t> task_;
};

}  // namespace

std::unique_ptr<Command> grade_command() {
  return std::make_unique<Grade>();
}

}  // namespace pmpp::cli
