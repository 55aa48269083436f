#include "grader/report/timeline_page.hpp"

#include <fmt/core.h>

#include "grader/analysis/schedule.hpp"
#include "grader/support/text.hpp"

namespace pmpp {

void print_timeline(Page& page, const Schedule& schedule) {
  using Kind = Operation::Kind;
  page.line().put("Timeline", Tone::strong).put(" with " + schedule.case_name);
  page.line(schedule.measured ? ", measured in one more call" : ", as your streams allow it");
  for (const std::string& row : draw_timeline(schedule)) page.line("  " + row);
  const std::string key = "A digit is a stream, and 0 is the default one.";
  if (!schedule.measured) {
    page.paragraph(key + " This is a model, in which the three rows have equal work.", 2,
                   Tone::faint);
    return;
  }
  std::vector<std::string> parts;
  for (const Kind kind : {Kind::copy_in, Kind::kernel, Kind::copy_out, Kind::receive}) {
    const double seconds = busy_time(schedule, {kind, kind == Kind::receive ? Kind::send : kind});
    if (seconds > 0)
      parts.push_back(fmt::format("{} {}", lane_name(kind), format_seconds(seconds)));
  }
  page.paragraph(
      fmt::format("{} from end to end: {}.", format_seconds(schedule.length), join(parts, ", ")),
      2);
  page.paragraph(key, 2, Tone::faint);
  if (schedule.operations.size() >= most_operations) {
    page.paragraph(
        fmt::format("Only the first {} operations are here.", format_count(most_operations)), 2,
        Tone::warning);
  }
}

}  // namespace pmpp
