#include "grader/judge/wrong_output.hpp"

#include <fmt/core.h>

#include "grader/cases/element.hpp"
#include "grader/reading/reading.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr std::size_t rows_shown = 3;
constexpr std::size_t longest_input_shown = 12;

const ArgumentData& wrong_argument(const WrongCall& call) {
  return call.instance->arguments()[call.attempt.mismatch->argument];
}

// What the call with the other poison left in the same output; empty if that is not known.
std::vector<double> values_again(const WrongCall& call) {
  const Mismatch& first = *call.attempt.mismatch;
  if (!call.again || call.again->ends_session()) return {};
  if (const std::optional<Mismatch>& second = call.again->mismatch) {
    const bool comparable = second->argument == first.argument && second->indices == first.indices;
    return comparable ? second->actual : std::vector<double>();
  }
  std::vector<double> right;
  right.reserve(first.expected.size());
  for (const Expected& expected : first.expected) right.push_back(expected.value);
  return right;
}

reading::Output to_output(const WrongCall& call) {
  const Attempt& attempt = call.attempt;
  const Mismatch& mismatch = *attempt.mismatch;
  const ArgumentData& argument = wrong_argument(call);
  reading::Output output{.case_name = call.instance->planned().name,
                         .name = argument.parameter.name,
                         .type = argument.parameter.type,
                         .extents = argument.extents,
                         .actual = mismatch.actual,
                         .expected = mismatch.expected,
                         .is_exact = !mismatch.sampled && mismatch.broken_property.empty(),
                         .mistake = mismatch.mistake,
                         .launched = attempt.activity.launches > 0};
  if (output.actual.size() != argument.count) {
    output.extents = {static_cast<std::int64_t>(output.actual.size())};
  } else if (argument.parameter.is_picture && output.extents.size() == 3) {
    output.channels = output.extents.back();
    output.extents.pop_back();
  }
  for (const ArgumentData& other : call.instance->arguments())
    output.input_count += other.is_array_input() ? other.count : 0;
  for (const LaunchRecord& launch : attempt.simulation.launches)
    output.launches.push_back({launch.grid, launch.block});

  const void* before = call.instance->view(attempt.plan.window).entries[mismatch.argument].before;
  output.unchanged = argument.is_filled() && !mismatch.sampled && !output.actual.empty();
  for (std::size_t i = 0; i < output.actual.size() && output.unchanged; ++i)
    output.unchanged = output.actual[i] == read_element(before, output.type, i);
  reading::classify(output, attempt.plan.poison, values_again(call),
                    call.again ? call.again->plan.poison : 0);
  return output;
}

reading::Evidence gather(const WrongOutput& wrong, const std::vector<CaseOutcome>& cases,
                         const Task& task) {
  reading::Evidence evidence{.host_pointers = task.host_pointers,
                             .varies = wrong.varies,
                             .right_when_fresh = wrong.right_when_fresh};
  for (const WrongCall& call : wrong.calls) {
    if (call.attempt.mismatch->argument == wrong.calls[0].attempt.mismatch->argument)
      evidence.failures.push_back(to_output(call));
  }
  for (const SizeRange& range : task.description.sizes) evidence.size_names.push_back(range.name);
  for (const CaseOutcome& outcome : cases) {
    if (outcome.status == CaseOutcome::Status::not_run) continue;
    evidence.cases.push_back(
        {outcome.planned.shape.sizes, outcome.status == CaseOutcome::Status::passed});
  }
  return evidence;
}

std::vector<std::string> short_inputs(const WrongCall& call) {
  std::vector<std::string> rows;
  const Arguments view = call.instance->view(call.attempt.plan.window);
  for (std::size_t i = 0; i < view.entries.size(); ++i) {
    const Arguments::Entry& entry = view.entries[i];
    if (!call.instance->arguments()[i].is_array_input()) continue;
    if (entry.count > longest_input_shown) return {};
    std::vector<std::string> values;
    values.reserve(entry.count);
    for (std::size_t at = 0; at < entry.count; ++at) {
      const double value = read_element(entry.before, entry.type, at);
      values.push_back(facts_of(entry.type).is_real ? fmt::format("{:.6g}", value)
                                                    : format_element(value, entry.type));
    }
    rows.push_back(fmt::format("{} = {{{}}}", entry.name, join(values, ", ")));
  }
  return rows;
}

void add_values(const WrongCall& call, const reading::Output& output, Finding& finding) {
  const Mismatch& mismatch = *call.attempt.mismatch;
  std::size_t wrong_count = 0;
  for (std::size_t i = 0; i < mismatch.indices.size(); ++i) {
    if (!mismatch.is_wrong(i) || ++wrong_count > rows_shown) continue;
    const std::string element =
        output.name + format_index(wrong_argument(call).extents, mismatch.indices[i]);
    if (wrong_count == 1) finding.variable = element;
    const bool unwritten = output.states[i] == reading::State::unwritten;
    finding.picture.push_back(fmt::format("{:<14} expected {:<14} got {}{}", element,
                                          format_element(mismatch.expected[i].value, output.type),
                                          format_element(mismatch.actual[i], output.type),
                                          unwritten ? " (garbage)" : ""));
  }
  finding.message =
      wrong_argument(call).count == 1
          ? fmt::format("{} is wrong.", finding.variable)
          : fmt::format("{} of {} {}elements of {} {} wrong.", format_count(wrong_count),
                        format_count(mismatch.indices.size()), mismatch.sampled ? "sampled " : "",
                        output.name, wrong_count == 1 ? "is" : "are");
}

}  // namespace

Finding describe_wrong_output(const WrongOutput& wrong, const std::vector<CaseOutcome>& cases,
                              const Task& task) {
  const WrongCall& smallest = wrong.calls.front();
  const reading::Evidence evidence = gather(wrong, cases, task);
  const reading::Reading found = reading::read(evidence);
  Finding finding{.kind = "wrong-output",
                  .cause = found.cause,
                  .message = smallest.attempt.mismatch->broken_property,
                  .advice = found.advice};
  const std::vector<std::string> map = reading::draw_map(*found.source);
  if (map.empty()) finding.picture = short_inputs(smallest);
  if (finding.message.empty()) add_values(smallest, evidence.failures.front(), finding);
  if (!map.empty()) finding.picture.emplace_back();
  finding.picture.insert(finding.picture.end(), map.begin(), map.end());

  const worker::CallReport& report = smallest.attempt.report;
  if (report.unchecked_error != 0) {
    finding.advice += fmt::format(" A CUDA call also failed, unchecked: {}.", report.error_text);
  }
  return finding;
}

void defer_to_located_errors(std::vector<Finding>& findings) {
  const auto explains = [](const Finding& finding) {
    return finding.severity == Severity::error && finding.where.line > 0 &&
           (finding.kind == "out-of-bounds" || finding.kind == "race" ||
            finding.kind == "uninitialized" || finding.kind == "barrier");
  };
  const auto wrong = std::ranges::find(findings, "wrong-output", &Finding::kind);
  if (wrong == findings.end()) return;
  // A refused launch is only a note where the student's code fetched its error.
  const auto is_refusal = [&](const Finding& finding) {
    return finding.kind == "launch" && finding.severity == Severity::note &&
           finding.case_name == wrong->case_name;
  };
  if (std::ranges::any_of(findings, is_refusal)) {
    wrong->cause = "after-refused-launch";
    wrong->advice = "A launch was refused in this case, so start with the note on that below.";
  }
  if (std::ranges::none_of(findings, explains)) return;
  wrong->cause = "after-error";
  wrong->advice = "This may well follow from the error above, so fix that first.";
  std::erase_if(wrong->picture, [&](const std::string& row) {
    return wrong->variable.empty() || !row.starts_with(wrong->variable);
  });
  std::rotate(wrong, wrong + 1, findings.end());
}

}  // namespace pmpp
