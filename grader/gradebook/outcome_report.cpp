#include "grader/gradebook/outcome_report.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "grader/batch/scoring.hpp"
#include "grader/findings/json.hpp"
#include "grader/support/clock.hpp"
#include "grader/support/text.hpp"

namespace pmpp::gradebook {
namespace {

std::string score_text(std::optional<double> score) {
  return score ? batch::points_text(score) : "no score";
}

std::string time_left(double seconds) {
  if (seconds < 90) return fmt::format(", {:.0f} s left", seconds);
  return fmt::format(", {:.0f} min left", seconds / 60);
}

}  // namespace

void print_outcome(Page& page, const Request& request, const Outcome& outcome) {
  page.put(fmt::format("{}, {}", counted(outcome.students, "student"),
                       counted(outcome.exercises.size(), "exercise")),
           Tone::strong);
  page.line(outcome.layout.empty() ? "" : fmt::format(" ({})", outcome.layout));
  page.line(fmt::format("  {} {} on the {}.", counted(outcome.to_check, "file"),
                        request.dry_run ? "to check" : "checked",
                        outcome.device == DeviceKind::gpu ? "GPU" : "simulator"));
  std::vector<std::string> counts;
  counts.reserve(outcome.statuses.size());
  for (const auto& [status, count] : outcome.statuses)
    counts.push_back(fmt::format("{} {}", count, status));
  page.paragraph(join(counts, ", "), 2);

  if (!outcome.changes.empty()) page.line().line("Changed scores", Tone::strong);
  for (const auto& [student, exercise, before, after] : outcome.changes) {
    page.line(
        fmt::format("  {}  {}  {} -> {}", student, exercise, score_text(before), score_text(after)),
        after < before ? Tone::bad : Tone::plain);
  }
  if (!outcome.open.empty())
    page.line().line(request.dry_run ? "With no file to check" : "Without a score", Tone::strong);
  for (const auto& [student, exercise, status, detail] : outcome.open) {
    page.put(fmt::format("  {}  {}  ", student, exercise)).line(status, Tone::warning);
    page.paragraph(printable(detail, 600), 4, Tone::faint);
  }
  for (const std::string& note : outcome.notes) page.line().paragraph(note);
  if (request.dry_run) return;
  const fs::path first = request.out / (request.roster.empty() ? "grades.csv" : "upload.csv");
  page.line().paragraph(
      fmt::format("Wrote {}, with summary.html and feedback/ beside it.", first.string()));
  if (!outcome.open.empty()) {
    page.paragraph(fmt::format("Settle what has no score in {}, and run this again.",
                               (request.out / "overrides.csv").string()));
  }
}

std::string outcome_json(const Outcome& outcome) {
  using nlohmann::json;
  const auto number = [](std::optional<double> score) { return score ? json(*score) : json(); };
  json document{{"format", 1},
                {"layout", outcome.layout},
                {"device", name_of(*outcome.device)},
                {"students", outcome.students},
                {"exercises", outcome.exercises},
                {"checked", outcome.to_check},
                {"statuses", outcome.statuses},
                {"notes", outcome.notes},
                {"open", json::array()},
                {"changes", json::array()}};
  for (const auto& [student, exercise, status, detail] : outcome.open) {
    document["open"].push_back(
        {{"student", student}, {"exercise", exercise}, {"status", status}, {"detail", detail}});
  }
  for (const auto& [student, exercise, before, after] : outcome.changes) {
    document["changes"].push_back({{"student", student},
                                   {"exercise", exercise},
                                   {"before", number(before)},
                                   {"after", number(after)}});
  }
  return dump(document, 2) + '\n';
}

batch::OnProgress progress_bar() {
  if (isatty(STDERR_FILENO) == 0) return [](const char*, std::size_t, std::size_t) {};
  return [clock = Stopwatch()](const char* stage, std::size_t done, std::size_t total) mutable {
    constexpr std::size_t width = 30;
    if (done == 0) clock = {};
    std::string line;
    if (done < total) {
      line = fmt::format("{} [{:-<{}}] {} of {}{}", stage, std::string(width * done / total, '#'),
                         width, done, total,
                         done == 0 ? "" : time_left(clock.seconds() * (total - done) / done));
    }
    fmt::print(stderr, "\r\033[K{}", line);
  };
}

}  // namespace pmpp::gradebook
