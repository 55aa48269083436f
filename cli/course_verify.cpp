#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/report/result_page.hpp"
#include "grader/support/host.hpp"
#include "grader/verify/verify.hpp"

namespace pmpp::cli {
namespace {

class CourseVerify final : public Command {
 public:
  CourseVerify() {
    name = "course verify";
    summary = "Prove that solutions pass, stubs do not, and each wrong answer gets its finding";
    examples =
        "  pmpp course verify\n"
        "  pmpp course verify ch10-reduction --only \"not cleared\" --show";
    options = {{"exercises", &names_, "ID", "Exercises or chapters (default: the whole course)"},
               {"--only", &only_, "TEXT",
                "Try only the files whose title is or holds this, such as \"solution\""},
               {"--small", &small_, "", "Leave out the medium and large cases"},
               {"--show", &show_, "", "Print every report, as a student would see it"},
               {"--jobs", &jobs_, "N", "Files to try at once (default: one for each core)"},
               device_option(),
               seed_option(),
               course_option()};
  }

  int run() override {
    const Course opened = course();
    if (jobs_ && (*jobs_ < 1 || *jobs_ > 1024)) throw UsageError("--jobs must be from 1 to 1024.");
    const VerifyOptions settings{
        {.device = device(), .seed = seed(), .last_tier = small_ ? Tier::counted : Tier::large},
        names_.empty(),
        only_,
        static_cast<int>(jobs_.value_or(usable_cores()))};
    int counts[3] = {};
    verify(opened, names_.empty() ? opened.all() : opened.select(names_), settings,
           [&](const Claim& claim) {
             ++counts[static_cast<int>(claim.status)];
             if (claim.status == Claim::Status::broken || (show_ && claim.result)) print(claim);
           });
    const auto [held, broken, skipped] = counts;
    Page(stdout).line(fmt::format("{} held, {} broken, {} for the other device (seed {})", held,
                                  broken, skipped, settings.check.seed),
                      Tone::strong);
    return broken > 0 ? 1 : 0;
  }

 private:
  static void print(const Claim& claim) {
    Page page(stdout);
    const bool broken = claim.status == Claim::Status::broken;
    page.put(broken ? "BROKEN " : "held ", broken ? Tone::bad : Tone::good);
    page.line(
        fmt::format("{}: {}", claim.exercise.empty() ? "the course" : claim.exercise, claim.title),
        Tone::strong);
    page.paragraph(claim.complaint, 2);
    if (claim.result) print_result(page, *claim.result);
    page.line();
  }

  std::vector<std::string> names_;
  std::string only_;
  bool show_ = false;
  bool small_ = false;
  std::optional<std::uint64_t> jobs_;
};

}  // namespace

std::unique_ptr<Command> course_verify_command() {
  return std::make_unique<CourseVerify>();
}

}  // namespace pmpp::cli
