#include "grader/report/stages_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "grader/support/text.hpp"

namespace pmpp {

void print_stages(Page& page, const Stages& stages) {
  constexpr int bar_length = 20;
  const bool estimated = !stages.estimated_for.empty();
  page.line().put("Stages", Tone::strong).put(" with " + stages.case_name);
  page.line(estimated ? ", estimated for an " + stages.estimated_for : ", measured in one call");

  std::size_t width = 0;
  for (const Step& step : stages.steps) width = std::max(width, step.title().size());
  const auto row = [&](std::string_view title, std::string_view place, std::string_view time,
                       std::string_view share, std::string_view ceiling) {
    return fmt::format("  {:<{}}  {:<11}{:>11}{:>7}{:>9}", title, width, place, time, share,
                       ceiling);
  };
  page.line(row("", "", "time", "share", "ceiling"), Tone::faint);
  for (const Step& step : stages.steps) {
    const double ceiling = stages.ceiling(step);
    const std::string bar(std::lround(bar_length * stages.share(step)), '#');
    page.line(row(step.title(), step.place_text(), format_seconds(step.seconds),
                  fmt::format("{:.0f}%", 100 * stages.share(step)),
                  std::isfinite(ceiling) ? format_figure(ceiling) + 'x' : "none") +
                  (bar.empty() ? "" : "  " + bar),
              &step == &stages.next() ? Tone::strong : Tone::plain);
  }
  page.line(fmt::format("  {:<{}}{:>24}", "in all", width, format_seconds(stages.seconds())));
  page.paragraph(stages.advice(), 2);
  page.paragraph(fmt::format("A step's ceiling is the speedup of the whole if it took no time.{}",
                             estimated ? " Stages on the CPU were timed at a small size and scaled "
                                         "up, and other host code is left out."
                                       : ""),
                 2, Tone::faint);
}

}  // namespace pmpp
