#include "grader/judge/overlap.hpp"

#include <fmt/core.h>

#include <cmath>

#include "grader/analysis/schedule.hpp"

namespace pmpp {
namespace {

using Kind = Operation::Kind;
using Operations = std::span<const Operation>;

// Overlapping only one direction of copies stays below 1.5, however small the pieces. Four pieces
// in two streams give 1.71.
constexpr double least_factor = 1.6;
constexpr std::ptrdiff_t enough_pieces = 4;
constexpr double least_percent = 50;

Finding miss(const char* cause, const SourceLine& where, std::string advice) {
  return {.kind = "lesson", .cause = cause, .where = where, .advice = std::move(advice)};
}

// The first wait of the host's that holds back work which it has yet to queue.
const Operation* first_wait_within(Operations operations) {
  const Operation* wait = nullptr;
  for (const Operation& operation : operations) {
    if (operation.is_queued() && wait != nullptr) return wait;
    if (operation.kind == Kind::wait && !operation.after.empty() && wait == nullptr)
      wait = &operation;
  }
  return nullptr;
}

Finding explain_serial_copies(Operations operations) {
  for (const Kind kind : {Kind::kernel, Kind::copy_in, Kind::copy_out}) {
    const auto pieces = std::ranges::count(operations, kind, &Operation::kind);
    if (pieces >= enough_pieces) continue;
    const auto first = std::ranges::find(operations, kind, &Operation::kind);
    return miss("too-few-pieces", pieces > 0 ? first->where : SourceLine{},
                fmt::format("In this case your {} come to {}. A piece cannot overlap with itself: "
                            "cut the work into at least {}, at this size too.",
                            lane_name(kind), pieces, enough_pieces));
  }
  if (const Operation* wait = first_wait_within(operations)) {
    return miss("host-waits", wait->where,
                fmt::format("{} makes the host wait here, before it has queued the rest. Work that "
                            "is not queued cannot start.",
                            wait->name));
  }
  const auto in_default = std::ranges::find_if(operations, [](const Operation& operation) {
    return operation.is_queued() && operation.stream == 0;
  });
  if (in_default != operations.end()) {
    return miss("default-stream", in_default->where,
                "This names no stream, so it goes into the default one. That waits for all work "
                "before it in the other streams, and holds up all work after it.");
  }
  return miss("one-after-another", {},
              "Work in one stream runs in order, and an event passes that order on. Which pieces "
              "wait for others that they do not need?");
}

std::optional<Finding> find_early_return(Operations operations) {
  if (operations.empty() || operations.back().kind != Kind::finish) return std::nullopt;
  for (std::size_t i = 0; i < operations.size(); ++i) {
    if (operations[i].kind != Kind::copy_out || is_over(operations, i, operations.back())) continue;
    return Finding{.kind = "race",
                   .cause = "host-did-not-wait",
                   .where = operations[i].where,
                   .message = "solve returns while this copy may still be writing its results.",
                   .advice = "The caller reads them at once. What has the host waited for?"};
  }
  return std::nullopt;
}

Finding explain_serial_messages(Operations operations) {
  const Operation* wait = nullptr;
  std::size_t busiest = 0;
  std::uint64_t most = 0;
  for (std::size_t i = 0; i < operations.size(); ++i) {
    if (operations[i].kind == Kind::kernel && operations[i].amount > most) {
      most = operations[i].amount;
      busiest = i;
    }
  }
  if (most == 0) return miss("no-overlap", {}, "No kernel ran.");
  for (std::size_t i = busiest; i < operations.size() && wait == nullptr; ++i) {
    if (operations[i].kind == Kind::wait && is_over(operations, busiest, operations[i]))
      wait = &operations[i];
  }
  Finding finding = miss("no-overlap", operations[busiest].where,
                         "This launch does most of the work. It should be queued before the host "
                         "waits for the halos, and still be free to run when the edges are sent.");
  if (wait != nullptr)
    finding.related = {{wait->where, wait->name + " makes the host wait until it is over"}};
  return finding;
}

// The simulator has done all work by the time of these calls, so it must take them for waits.
const Operation* find_unclear_call(Operations operations) {
  const auto found = std::ranges::find_if(operations, [](const Operation& operation) {
    return operation.kind == Kind::wait &&
           (operation.name.ends_with("Query") || operation.name == "cudaLaunchHostFunc" ||
            operation.name == "cudaStreamAddCallback");
  });
  return found != operations.end() ? &*found : nullptr;
}

}  // namespace

std::optional<Finding> judge_overlap(const std::string& beside,
                                     const std::vector<Operation>& operations, Result& result) {
  const bool of_copies = beside == "copies";
  LessonMeasure measure{of_copies ? "times as fast by overlap as in turn"
                                  : "% of the kernels' work can run during the exchange",
                        INFINITY, of_copies ? least_factor : least_percent};
  Operations worst;
  for (auto first = operations.begin(); first != operations.end();) {
    const auto last = std::ranges::upper_bound(operations, first->rank, {}, &Operation::rank);
    const Operations own(std::exchange(first, last), last);
    const double value =
        of_copies ? overlap_factor(model_schedule(own)) : 100 * share_beside_messages(own);
    if (value >= measure.value) continue;
    measure.value = value;
    worst = own;
  }
  if (worst.empty()) measure.value = 0;
  measure.value = std::round(100 * measure.value) / 100;
  result.lesson.push_back(measure);

  if (measure.is_met()) {
    if (!of_copies) return std::nullopt;
    result.timeline = model_schedule(worst);
    result.timeline->case_name = result.counted_case;
    return find_early_return(worst);
  }
  if (const Operation* unclear = find_unclear_call(worst)) {
    result.obstacle =
        Error(fmt::format("The simulator cannot tell what may overlap in code that calls {}.",
                          unclear->name),
              "Your results were right. Order the work with streams and events instead.");
    return std::nullopt;
  }
  Finding finding = of_copies ? explain_serial_copies(worst) : explain_serial_messages(worst);
  finding.message =
      of_copies ? fmt::format(
                      "Overlap can make your copies and kernels {:.2f} times as fast as they are "
                      "in turn. The lesson asks for at least {}.",
                      measure.value, least_factor)
                : fmt::format(
                      "{:.0f}% of your kernels' work can run while the halos are on their way. "
                      "The lesson asks for at least {}%.",
                      std::floor(measure.value), least_percent);
  if (of_copies) finding.picture = draw_timeline(model_schedule(worst));
  return finding;
}

}  // namespace pmpp
