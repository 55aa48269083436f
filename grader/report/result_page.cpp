#include "grader/report/result_page.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "grader/report/findings_page.hpp"
#include "grader/report/performance_page.hpp"
#include "grader/report/stages_page.hpp"
#include "grader/report/timeline_page.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Status = CaseOutcome::Status;

constexpr std::size_t printed_lines_shown = 8;

// "simulator with 2, 3 and 4 ranks"
std::string device_text(const Result& result) {
  std::string text = result.device == DeviceKind::gpu ? result.gpu_name : "simulator";
  std::set<int> counts;
  for (const CaseOutcome& outcome : result.cases) {
    if (outcome.ranks > 0) counts.insert(outcome.ranks);
  }
  for (const int count : counts) {
    const bool is_last = count == *counts.rbegin();
    text += count == *counts.begin() ? " with " : is_last ? " and " : ", ";
    text += is_last ? counted(count, "rank") : std::to_string(count);
  }
  return text;
}

void print_cases(Page& page, const Result& result) {
  const auto count = [&](Status status) {
    return std::ranges::count(result.cases, status, &CaseOutcome::status);
  };
  const std::string device = device_text(result);
  if (result.verdict == Verdict::pass) {
    page.paragraph(
        fmt::format("{} passed on the {}.", counted(count(Status::passed), "case"), device), 2);
  } else if (count(Status::failed) > 0) {
    page.paragraph(fmt::format("On the {}, {} passed and {} failed.", device,
                               counted(count(Status::passed), "case"), count(Status::failed)),
                   2);
  } else if (result.verdict == Verdict::fail && count(Status::passed) > 0) {
    page.paragraph(
        fmt::format("Your results on the {} were right, but that is not all that is asked.",
                    device),
        2);
  }
  if (result.no_gpu) print_no_gpu(page, *result.no_gpu);
  if (result.not_examined) {
    page.paragraph(
        fmt::format("Not examined for races and stray reads. {}", result.not_examined->what()), 2,
        Tone::warning);
  }
  if (result.verdict != Verdict::pass) return;
  std::map<std::string, std::vector<std::string>> left_out;
  for (const CaseOutcome& outcome : result.cases) {
    if (outcome.status == Status::not_run) left_out[outcome.reason].push_back(outcome.planned.name);
  }
  for (const auto& [reason, names] : left_out) {
    page.paragraph(fmt::format("Not run ({}): {}.", reason, join(names, "; ")), 2, Tone::faint);
  }
}

// A check that was missed is among the findings.
void print_lesson(Page& page, const Result& result) {
  if (std::ranges::none_of(result.lesson, &LessonMeasure::is_met)) return;
  page.line().put("Lesson", Tone::strong).line(" with " + result.counted_case);
  for (const LessonMeasure& measure : result.lesson) {
    if (!measure.is_met()) continue;
    page.put("  " + measure.value_text())
        .line(fmt::format(" ({})", measure.bound_text()), Tone::faint);
  }
}

void print_output(Page& page, const Printed& printed) {
  if (printed.bytes == 0) return;
  page.line().put("Your output", Tone::strong).line(" with " + printed.case_name);
  std::uint64_t shown_bytes = 0;
  const std::vector<std::string_view> lines = split(printed.beginning, '\n');
  for (std::size_t i = 0; i < std::min(lines.size(), printed_lines_shown); ++i) {
    page.line("  " + printable(lines[i], 160));
    shown_bytes += lines[i].size() + 1;
  }
  if (printed.bytes > shown_bytes) {
    page.line(fmt::format("  ... and {} more", format_bytes(printed.bytes - shown_bytes)),
              Tone::faint);
  }
}

}  // namespace

void print_no_gpu(Page& page, const Error& reason) {
  const bool no_driver = contains(reason.what(), "No NVIDIA driver");
  page.paragraph(fmt::format("The simulator stands in for a GPU. {}{}", reason.what(),
                             no_driver ? "" : ' ' + reason.remedy()),
                 2, Tone::faint);
}

void print_headline(Page& page, const Result& result) {
  constexpr std::pair<const char*, Tone> labels[] = {{"PASS", Tone::good},
                                                     {"FAIL", Tone::bad},
                                                     {"COMPILE ERROR", Tone::bad},
                                                     {"NOT STARTED", Tone::warning},
                                                     {"UNGRADED", Tone::warning}};
  const auto& [label, tone] = labels[static_cast<int>(result.verdict)];
  page.put(label, tone).put("  " + result.exercise, Tone::strong).line("  " + result.title);
}

void print_result(Page& page, const Result& result) {
  print_headline(page, result);
  if (result.verdict == Verdict::not_started) {
    page.line("  Read " + result.lesson_file);
    if (result.findings.empty()) {
      page.line("  Then fill in each TODO in " + result.file);
      return;
    }
    page.line("  Then find the bug in " + result.file)
        .line()
        .line("What the bug does", Tone::strong);
  }
  if (result.verdict != Verdict::compile_error) print_cases(page, result);
  if (result.verdict == Verdict::ungraded) page.line().explain(*result.obstacle, 2);
  print_findings(page, result.findings);
  print_output(page, result.printed);
  if (!result.pictures.empty()) {
    page.line().put("Pictures", Tone::strong);
    page.line(fmt::format(" in {}/: {}", result.picture_folder, join(result.pictures, ", ")));
  }
  print_lesson(page, result);
  if (result.timeline && result.verdict == Verdict::pass) print_timeline(page, *result.timeline);
  for (const Performance& performance : result.performance) print_times(page, performance);
  if (!result.performance.empty()) print_amdahl(page, result.performance.front());
  if (result.stages) print_stages(page, *result.stages);
  if (!result.not_timed.empty()) page.line().paragraph("Not timed. " + result.not_timed, 2);
  if (result.verdict == Verdict::fail) {
    page.line().line(
        fmt::format("To repeat this check with the same data, add --seed {}", result.seed),
        Tone::faint);
  }
  if (result.reused) {
    page.line().line("Nothing has changed since this check ran. --fresh runs it again on new data.",
                     Tone::faint);
  }
}

void print_tally(Page& page, const std::vector<Result>& results) {
  std::map<Verdict, int> counts;
  for (const Result& result : results) ++counts[result.verdict];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  page.line(fmt::format("{}: {}", counted(results.size(), "exercise"), join(parts, ", ")),
            Tone::strong);
}

}  // namespace pmpp
