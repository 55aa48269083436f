#pragma once

#include <span>

#include "grader/findings/operation.hpp"

// What the operations of one traced call, on one rank, say about overlap.
namespace pmpp {

/// Whether `operations[earlier]` is sure to be over before `later` starts.
bool is_over(std::span<const Operation> operations, std::size_t earlier, const Operation& later);

/// The best that the dependencies allow on a GPU that does one copy in, one kernel and one copy out
/// at a time, where each of these three kinds takes 1 in all.
Schedule model_schedule(std::span<const Operation> operations);

/// For how long some operation of these kinds was under way.
double busy_time(const Schedule& schedule, std::initializer_list<Operation::Kind> kinds);
/// The time that the copies and kernels would take in turn, over the time that they do take.
double overlap_factor(const Schedule& schedule);

/// The part of the kernels' instructions that can run while messages are on their way.
double share_beside_messages(std::span<const Operation> operations);

/// "copies in"
const char* lane_name(Operation::Kind kind);
/// A row for each kind of work, with time from left to right and a stream's number for a mark.
std::vector<std::string> draw_timeline(const Schedule& schedule);

}  // namespace pmpp
