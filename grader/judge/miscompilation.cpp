#include "grader/judge/miscompilation.hpp"

#include <fmt/core.h>

namespace pmpp {

bool may_be_miscompiled(const Trial& on_gpu, const Contestant& simulator) {
  if (simulator.trial && has_error(simulator.trial->outcome().findings)) return false;
  const Trial::Outcome& outcome = on_gpu.outcome();
  const auto is_small_failure = [](const CaseOutcome& one) {
    return one.status == CaseOutcome::Status::failed && one.planned.tier <= Tier::counted;
  };
  const auto could_come_of_it = [](const Finding& finding) {
    return finding.severity == Severity::note || finding.kind == "out-of-bounds" ||
           (finding.kind == "wrong-output" && finding.cause != "varies");
  };
  return std::ranges::any_of(outcome.cases, is_small_failure) &&
         std::ranges::all_of(outcome.findings, could_come_of_it);
}

void blame_optimiser(const Submission& submission, Result& result) {
  const std::string fact = fmt::format(
      "On this GPU your results are right only when CUDA {}'s assembler, ptxas, does not optimise.",
      submission.toolkit.version());
  const std::string advice =
      "Another version of CUDA, or writing a loop's bounds another way, may avoid that.";
  result.not_timed = "Unoptimised code would give misleading times.";
  if (result.not_examined) {
    result.obstacle = Error(fact + " That is a race in your code, or a fault of ptxas.", advice);
    return;
  }
  result.findings.push_back(
      {.kind = "compile",
       .cause = miscompiled_cause,
       .severity = Severity::note,
       .where = {result.file},
       .message = fact + " The simulator finds nothing wrong, so the fault is most likely ptxas's.",
       .advice = advice});
}

}  // namespace pmpp
