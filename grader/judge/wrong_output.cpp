#include "grader/judge/wrong_output.hpp"

#include <fmt/core.h>

#include "grader/cases/element.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr std::size_t rows_shown = 4;
constexpr std::size_t longest_input_shown = 12;

bool is_poison(double value, Type type, std::uint8_t poison) {
  std::uint64_t bits = 0;
  std::memset(&bits, poison, sizeof bits);
  const double poisoned = read_element(&bits, type, 0);
  return value == poisoned || (std::isnan(value) && std::isnan(poisoned));
}

std::vector<std::string> short_inputs(const WrongOutput& wrong) {
  std::vector<std::string> rows;
  const Arguments view = wrong.instance->view(wrong.attempt.plan.window);
  for (std::size_t i = 0; i < view.entries.size(); ++i) {
    const Arguments::Entry& entry = view.entries[i];
    if (!wrong.instance->arguments()[i].is_array_input()) continue;
    if (entry.count > longest_input_shown) return {};
    std::vector<std::string> values;
    values.reserve(entry.count);
    for (std::size_t at = 0; at < entry.count; ++at) {
      values.push_back(fmt::format("{:.6g}", read_element(entry.before, entry.type, at)));
    }
    rows.push_back(fmt::format("{} = {{{}}}", entry.name, join(values, ", ")));
  }
  return rows;
}

void add_values(const WrongOutput& wrong, const ArgumentData& output, Finding& finding) {
  const Mismatch& mismatch = *wrong.attempt.mismatch;
  const Type type = output.parameter.type;
  finding.picture = short_inputs(wrong);
  std::size_t wrong_count = 0;
  std::size_t poisoned_count = 0;
  for (std::size_t i = 0; i < mismatch.indices.size(); ++i) {
    if (!mismatch.is_wrong(i)) continue;
    const bool poisoned = is_poison(mismatch.actual[i], type, wrong.attempt.plan.poison);
    poisoned_count += poisoned ? 1 : 0;
    if (++wrong_count > rows_shown) continue;
    const std::string element =
        output.parameter.name + format_index(output.extents, mismatch.indices[i]);
    if (wrong_count == 1) finding.variable = element;
    finding.picture.push_back(fmt::format("{:<14} expected {:<14} got {}", element,
                                          format_element(mismatch.expected[i].value, type),
                                          format_element(mismatch.actual[i], type)));
  }
  finding.message =
      output.count == 1
          ? fmt::format("{} is wrong.", finding.variable)
          : fmt::format("{} of {} {}elements of {} {} wrong.", format_count(wrong_count),
                        format_count(mismatch.indices.size()), mismatch.sampled ? "sampled " : "",
                        output.parameter.name, wrong_count == 1 ? "is" : "are");
  if (poisoned_count == wrong_count) {
    finding.cause = "never-written";
    finding.advice =
        "That is the garbage that outputs arrive with: nothing was written there, or it "
        "was added to without being cleared first.";
  }
}

}  // namespace

Finding describe_wrong_output(const WrongOutput& wrong, const std::vector<CaseOutcome>& /*cases*/) {
  const Mismatch& mismatch = *wrong.attempt.mismatch;
  Finding finding{
      .kind = "wrong-output", .cause = "wrong-values", .message = mismatch.broken_property};
  if (finding.message.empty())
    add_values(wrong, wrong.instance->arguments()[mismatch.argument], finding);

  if (mismatch.mistake) {
    finding.cause = mismatch.mistake->cause;
    finding.advice = mismatch.mistake->advice;
  }
  if (wrong.right_when_fresh) {
    finding.cause = "leftover-state";
    finding.advice =
        "The same case passes in a new process, so something is left over from an "
        "earlier call of solve. Look for a static or __device__ variable that is not reset.";
  } else if (wrong.varies) {
    finding.cause = "varies";
    finding.advice = "The same input gives different results from run to run, as a race does.";
  }
  const worker::CallReport& report = wrong.attempt.report;
  if (report.unchecked_error != 0) {
    finding.advice += fmt::format(" A CUDA call also failed, unchecked: {}.", report.error_text);
  }
  return finding;
}

}  // namespace pmpp
