#include "grader/toolchain/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "grader/support/text.hpp"
#include "grader/toolchain/compile_advice.hpp"
#include "grader/toolchain/setup_faults.hpp"

namespace pmpp {
namespace {

constexpr std::size_t most_diagnostics = 50;

// "file(12)" from nvcc's front end, or "file:12:5" from the preprocessor and host compiler.
SourceLine parse_place(std::string_view place) {
  const std::size_t end = place.ends_with(')') ? place.rfind('(') : place.find(':');
  if (end == std::string_view::npos) return {};
  const int line = leading_number(place.substr(end + 1));
  return line == 0 ? SourceLine{} : SourceLine{std::string(place.substr(0, end)), line};
}

std::string with_names_demangled(std::string_view message) {
  const std::string symbol = "_Z" + std::string(between(message, "'_Z", "'"));
  return replace_all(message, symbol, demangle(symbol));
}

std::optional<Finding> parse_diagnostic(std::string_view line) {
  if (line.starts_with(' ')) return std::nullopt;  // quoted source
  constexpr std::string_view markers[] = {": error",     ": fatal error", ": catastrophic error",
                                          ": Error",     ": warning",     "ptxas error",
                                          "ptxas fatal", "; error",       "nvlink error",
                                          "nvcc fatal"};
  std::size_t at = std::string_view::npos;
  std::string_view found;
  for (const std::string_view marker : markers) {
    if (line.find(marker) < at) {
      at = line.find(marker);
      found = marker;
    }
  }
  if (found.empty() || contains(line, "assembly aborted")) return std::nullopt;
  const std::string_view rest = line.substr(at + found.size());
  const bool warning = found == ": warning";
  return Finding{.kind = "compile",
                 .cause = warning ? "compiler-warning" : "compiler-error",
                 .severity = warning ? Severity::note : Severity::error,
                 .where = parse_place(line.substr(0, at)),
                 .message = with_names_demangled(trim(rest.substr(rest.find(':') + 1)))};
}

// An error inside a library's template belongs to the student's line that used the template.
SourceLine parse_instantiation(std::string_view line) {
  const std::size_t at = line.rfind(" at line ");
  if (at == std::string_view::npos) return {};
  const std::string_view place = line.substr(at + 9);
  const std::size_t of = place.find(" of ");
  if (of == std::string_view::npos) return {};
  return {std::string(trim(place.substr(of + 4))), static_cast<int>(leading_number(place))};
}

Finding unexplained_failure(const Build& build) {
  Finding finding{.kind = "compile", .cause = "compiler-error"};
  if (build.timed_out) {
    finding.message = fmt::format("nvcc had not finished after {} s.", compile_limit_seconds);
    return finding;
  }
  finding.message = "nvcc failed:";
  for (const std::string_view line : split(build.log, '\n')) {
    if (finding.picture.size() < 10) finding.picture.emplace_back(line);
  }
  return finding;
}

// nvcc answers such a file with hundreds of errors that say nothing of the cause.
std::optional<Finding> unreadable_encoding(const StudentSource& source) {
  if (!contains(source.text(), {"\0", 1})) return std::nullopt;
  return Finding{.kind = "compile",
                 .cause = "file-encoding",
                 .where = {display_path(source.path())},
                 .message = "This file is saved as UTF-16, or is not text, so nvcc cannot read it.",
                 .advice = "Save it as UTF-8."};
}

}  // namespace

std::vector<Finding> read_diagnostics(const Build& build,
                                      const std::vector<StudentSource>& sources) {
  for (const StudentSource& source : sources) {
    const std::optional<Finding> unreadable = unreadable_encoding(source);
    if (unreadable && !build.succeeded) return {*unreadable};
  }
  const auto locate = [&](SourceLine& where) {
    return std::ranges::any_of(
        sources, [&](const StudentSource& source) { return source.locate(where, build.built_in); });
  };

  std::vector<Finding> findings;
  bool awaiting_place = false;
  for (const std::string_view line : split(build.log, '\n')) {
    if (std::optional<Finding> finding = parse_diagnostic(line)) {
      const bool located = locate(finding->where);
      const bool error = finding->severity == Severity::error;
      // The host and device passes often say the same thing.
      const bool repeated = std::ranges::any_of(findings, [&](const Finding& earlier) {
        return earlier.where.line == finding->where.line && earlier.message == finding->message;
      });
      awaiting_place = false;
      if (repeated || (!error && (!located || !build.succeeded))) continue;
      if (const auto fault = recognise_setup_fault(finding->message)) {
        finding->advice = fmt::format("{} {}", fault->what(), fault->remedy());
      } else if (error) {
        finding->advice = advise_on_compile_error(finding->message);
      }
      awaiting_place = !located;
      findings.push_back(std::move(*finding));
      if (findings.size() == most_diagnostics) break;
    } else if (SourceLine use = parse_instantiation(line); awaiting_place && locate(use)) {
      findings.back().where = use;
      awaiting_place = false;
    }
  }
  if (!build.succeeded && !has_error(findings)) findings.push_back(unexplained_failure(build));
  return findings;
}

}  // namespace pmpp
