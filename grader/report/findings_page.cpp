#include "grader/report/findings_page.hpp"

#include <fmt/core.h>

#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr std::size_t longest_line = 160;
constexpr std::size_t longest_message = 800;

std::string place_text(const SourceLine& where) {
  return where.line > 0 ? fmt::format("{}:{}", where.file, where.line) : where.file;
}

void print_source(Page& page, const SourceLine& where) {
  if (where.text.empty()) return;
  page.put(fmt::format("  {:>4} | ", where.line), Tone::faint)
      .line(printable(where.text, longest_line));
}

void print_finding(Page& page, const Finding& finding) {
  const bool error = finding.severity == Severity::error;
  page.line();
  // The same form as a compiler's, which editors can follow.
  if (finding.where.line > 0) page.put(place_text(finding.where) + ": ", Tone::strong);
  page.put(error ? "error: " : "note: ", error ? Tone::bad : Tone::warning)
      .put(finding.kind, Tone::strong);
  page.line(finding.case_name.empty() || !error ? "" : ", with " + finding.case_name);
  print_source(page, finding.where);
  page.paragraph(printable(finding.message, longest_message), 2);
  for (const RelatedLine& related : finding.related) {
    if (related.where.file != finding.where.file)
      page.line("  " + place_text(related.where), Tone::faint);
    if (related.where.line != finding.where.line) print_source(page, related.where);
    page.paragraph(related.message, 2);
  }
  // Advice that ends in a colon introduces the picture.
  const bool introduces = finding.advice.ends_with(':');
  if (introduces) page.paragraph(trim(finding.advice), 2);
  for (const std::string& row : finding.picture) page.line("    " + printable(row, longest_line));
  if (!introduces) page.paragraph(trim(finding.advice), 2);
}

}  // namespace

void print_findings(Page& page, const std::vector<Finding>& findings, std::size_t most) {
  for (std::size_t i = 0; i < std::min(findings.size(), most); ++i)
    print_finding(page, findings[i]);
  if (findings.size() > most) {
    page.line().line(fmt::format("{} more; --json lists them all.", findings.size() - most),
                     Tone::faint);
  }
}

}  // namespace pmpp
