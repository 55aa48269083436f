#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/report/busy_line.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/page.hpp"

namespace pmpp::cli {
namespace {

class Doctor final : public Command {
 public:
  Doctor() {
    name = "doctor";
    summary = "Test this machine with a known-good kernel, and explain whatever fails";
    examples = "  pmpp doctor";
    options = {gpu_option(), course_option(), json_option()};
  }

  int run() override {
    choose_gpu();
    std::optional<BusyLine> busy("Testing this machine");
    const std::vector<Diagnosis> diagnoses = examine_machine(course_folder_);
    busy.reset();
    if (json) {
      fmt::print("{}", doctor_json(diagnoses));
    } else {
      print(diagnoses);
    }
    return can_judge(diagnoses) ? 0 : 3;
  }

 private:
  static void print(const std::vector<Diagnosis>& diagnoses) {
    constexpr std::pair<const char*, Tone> marks[] = {
        {"ok      ", Tone::good}, {"note    ", Tone::warning}, {"broken  ", Tone::bad}};
    Page page(stdout);
    for (const Diagnosis& diagnosis : diagnoses) {
      const auto& [mark, tone] = marks[static_cast<int>(diagnosis.health)];
      page.put(mark, tone).put(diagnosis.subject, Tone::strong);
      if (diagnosis.health == Diagnosis::Health::ok) {
        page.line(": " + diagnosis.detail);
      } else {
        page.line().explain(Error(diagnosis.detail, diagnosis.remedy), 8);
      }
    }
    page.line().line(can_judge(diagnoses) ? "Ready to check exercises."
                                          : "pmpp cannot judge until that is mended.");
  }
};

}  // namespace

std::unique_ptr<Command> doctor_command() {
  return std::make_unique<Doctor>();
}

}  // namespace pmpp::cli
