#include "grader/judge/ranks.hpp"

#include <fmt/core.h>

#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr int most_ranks = 4;

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

SourceLine line_of(const worker::Communication& call) {
  return {call.line > 0 ? call.file : "", call.line};
}

Finding describe_deadlock(const std::vector<Attempt>& parts) {
  Finding finding{.kind = "timeout",
                  .cause = "deadlock",
                  .message = "The ranks are deadlocked: none of them can go on."};
  bool one_returned = false;
  std::string first_call;
  for (std::size_t rank = 0; rank < parts.size(); ++rank) {
    const worker::Communication& call = parts[rank].activity.communication;
    if (call.changes % 2 == 0) {
      finding.picture.push_back(fmt::format("rank {} has returned from solve", rank));
      one_returned = true;
      continue;
    }
    finding.picture.push_back(
        fmt::format("rank {} waits in {}{}{}", rank, call.call,
                    call.peer >= 0 ? fmt::format(" for rank {}", call.peer) : "",
                    call.line > 0 ? fmt::format(", on line {}", call.line) : ""));
    if (!first_call.empty()) continue;
    first_call = call.call;
    finding.where = line_of(call);
  }
  if (one_returned) {
    finding.advice = "Every rank must make its side of each exchange, and each collective call.";
  } else if (first_call.starts_with("nccl")) {
    finding.advice =
        "A send is not over until its receive has begun. Which of these calls must be under way "
        "at the same time, and does each one have a partner?";
  } else if (first_call == "MPI_Send" || first_call == "MPI_Ssend") {
    finding.advice =
        "A send may wait until its receive has begun. Some MPIs let short messages through, but "
        "pmpp never does. If every rank sends first, who receives?";
  } else {
    finding.advice =
        "A receive takes only a message from the rank and with the tag that it names, and a send "
        "may wait for its receive. Follow one message from its sender to its receiver.";
  }
  return finding;
}

std::optional<Finding> describe_stop_of_ranks(const std::vector<Attempt>& parts,
                                              const worker::Stopped& stopped, std::size_t rank) {
  if (stopped.reason == worker::Stopped::Reason::deadlock) return describe_deadlock(parts);
  const worker::Communication& call = parts[rank].activity.communication;
  if (call.error[0] == '\0') return std::nullopt;
  const char* advice = "";
  if (contains(call.error, "MPI_ERR_RANK")) {
    advice = "Ranks go from 0 to one less than their number. In C++, -1 % 3 is -1.";
  } else if (contains(call.error, "MPI_ERR_TRUNCATE")) {
    advice = "The message is longer than its receive allows. Counts are in elements, not bytes.";
  }
  return Finding{.kind = "crash",
                 .cause = "communication-error",
                 .where = line_of(call),
                 .message = fmt::format("{} failed on rank {}: {}.", call.call, rank, call.error),
                 .advice = advice};
}

// The rank whose own account is worth most.
std::size_t leading_rank(const std::vector<Attempt>& parts, const Attempt& whole) {
  if (whole.stopped) return std::max(whole.stopped->rank, 0);
  auto found = std::ranges::find_if(parts, [](const Attempt& part) { return part.report.fault; });
  if (found == parts.end()) {
    found = std::ranges::find_if(
        parts, [](const Attempt& part) { return part.activity.failed_launch.error; });
  }
  return found == parts.end() ? 0 : found - parts.begin();
}

void add_part(const Attempt& part, Attempt& whole) {
  whole.report.seconds = std::max(whole.report.seconds, part.report.seconds);
  append(whole.report.stray_writes, part.report.stray_writes);
  append(whole.report.changed_inputs, part.report.changed_inputs);
  append(whole.report.still_poisoned, part.report.still_poisoned);
  using worker::Activity;
  for (const auto counter :
       {&Activity::bytes_to_host, &Activity::host_visible_bytes, &Activity::late_calls,
        &Activity::device_resets, &Activity::gpu_memory_ran_out}) {
    whole.activity.*counter += part.activity.*counter;
  }
}

}  // namespace

bool connects_gpus(const Exercise& exercise) {
  return std::ranges::any_of(exercise.libraries, [](const std::string& name) {
    return name == "nccl" || name == "nvshmem";
  });
}

// Three ranks tell the upper neighbour from the lower, and with two they are the same rank. Each
// count shows mistakes that the other hides.
int count_ranks(const Exercise& exercise, const Case& planned, int gpus) {
  if (exercise.task.split.empty()) return 0;
  int wanted = 2;
  if (planned.tier <= Tier::small) wanted = 3;
  if (planned.tier == Tier::counted) wanted = most_ranks;
  if (planned.tier == Tier::large) wanted = std::clamp(gpus, 2, most_ranks);
  return gpus > 0 && connects_gpus(exercise) ? std::min(wanted, gpus) : wanted;
}

worker::Stage share_of(worker::Stage whole, const Instance& instance, const Task& task, int rank,
                       int ranks) {
  if (task.split.empty()) return whole;
  worker::StagedArgument& rows = whole.arguments[instance.index_of(task.split)];
  const std::uint64_t all_rows = rows.scalar_bits;
  const std::uint64_t first_row = all_rows * rank / ranks;
  rows.scalar_bits = all_rows * (rank + 1) / ranks - first_row;
  for (worker::StagedArgument& argument : whole.arguments) {
    if (argument.is_scalar) continue;
    const std::uint64_t row_length = argument.count / all_rows;
    argument.first = first_row * row_length;
    argument.count = rows.scalar_bits * row_length;
  }
  return whole;
}

void combine_ranks(std::vector<Attempt> parts, Attempt& whole) {
  const std::size_t leader = leading_rank(parts, whole);
  if (whole.stopped) whole.miscommunication = describe_stop_of_ranks(parts, *whole.stopped, leader);
  whole.report = std::move(parts[leader].report);
  whole.activity = parts[leader].activity;
  whole.simulation.launches = std::move(parts.front().simulation.launches);
  for (std::size_t rank = 0; rank < parts.size(); ++rank) {
    Attempt& part = parts[rank];
    if (rank != leader) add_part(part, whole);
    whole.output.beginning += part.output.beginning;
    whole.output.bytes += part.output.bytes;
    whole.simulation.instructions += part.simulation.instructions;
    if (!whole.simulation.unsupported) whole.simulation.unsupported = part.simulation.unsupported;
    for (Finding& finding : part.simulation.findings) {
      if (parts.size() > 1) finding.message += fmt::format(" That was on rank {}.", rank);
    }
    append(whole.simulation.findings, part.simulation.findings);
    for (Operation& operation : part.operations) operation.rank = static_cast<int>(rank);
    append(whole.operations, part.operations);
  }
}

}  // namespace pmpp
