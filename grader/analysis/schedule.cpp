#include "grader/analysis/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace pmpp {

using Kind = Operation::Kind;

bool is_over(std::span<const Operation> operations, std::size_t earlier, const Operation& later) {
  return std::ranges::any_of(later.after, [&](std::size_t last) {
    return last >= earlier && operations[last].stream == operations[earlier].stream;
  });
}

// Whatever can start soonest goes next, and of equals the one that was queued first.
Schedule model_schedule(std::span<const Operation> operations) {
  std::vector<Operation> timed(operations.begin(), operations.end());
  std::map<Kind, double> totals;
  std::map<std::uint32_t, std::set<std::size_t>> streams;  // what has no time yet
  for (std::size_t i = 0; i < timed.size(); ++i) {
    timed[i].end = INFINITY;
    if (!timed[i].is_queued()) continue;
    totals[timed[i].kind] += timed[i].amount;
    streams[timed[i].stream].insert(i);
  }

  Schedule schedule;
  std::map<Kind, double> free_from;
  while (true) {
    std::pair<double, std::size_t> next{INFINITY, 0};
    for (const auto& [stream, waiting] : streams) {
      if (waiting.empty()) continue;
      const Operation& head = timed[*waiting.begin()];
      double start = free_from[head.kind];
      for (const std::size_t earlier : head.after) start = std::max(start, timed[earlier].end);
      next = std::min(next, {start, *waiting.begin()});
    }
    if (std::isinf(next.first)) return schedule;
    Operation& operation = timed[next.second];
    streams[operation.stream].erase(next.second);
    operation.start = next.first;
    operation.end = operation.start + operation.amount / std::max(totals[operation.kind], 1.0);
    free_from[operation.kind] = operation.end;
    schedule.length = std::max(schedule.length, operation.end);
    schedule.operations.push_back(operation);
  }
}

double busy_time(const Schedule& schedule, std::initializer_list<Kind> kinds) {
  std::vector<std::pair<double, double>> spans;
  for (const Operation& operation : schedule.operations) {
    if (std::ranges::count(kinds, operation.kind) > 0)
      spans.emplace_back(operation.start, operation.end);
  }
  std::ranges::sort(spans);
  double busy = 0;
  double reached = 0;
  for (const auto& [start, end] : spans) {
    busy += std::max(0.0, end - std::max(start, reached));
    reached = std::max(reached, end);
  }
  return busy;
}

double overlap_factor(const Schedule& schedule) {
  const double together = busy_time(schedule, {Kind::copy_in, Kind::kernel, Kind::copy_out});
  double in_turn = 0;
  for (const Kind kind : {Kind::copy_in, Kind::kernel, Kind::copy_out})
    in_turn += busy_time(schedule, {kind});
  return together > 0 ? in_turn / together : 1;
}

// An exchange lasts from a send to the next receive. A kernel counts if it was queued before that
// end, and the host had not waited for it by that start.
double share_beside_messages(std::span<const Operation> operations) {
  double all = 0;
  double beside = 0;
  std::vector<std::size_t> candidates;
  const Operation* send = nullptr;
  for (std::size_t i = 0; i < operations.size(); ++i) {
    const Operation& operation = operations[i];
    if (operation.kind == Kind::kernel) {
      all += operation.amount;
      candidates.push_back(i);
    } else if (operation.kind == Kind::send) {
      send = &operation;
    } else if (operation.kind == Kind::receive) {
      for (const std::size_t kernel : std::exchange(candidates, {})) {
        if (!is_over(operations, kernel, send != nullptr ? *send : operation))
          beside += operations[kernel].amount;
      }
      send = nullptr;
    }
  }
  return all > 0 ? beside / all : 0;
}

const char* lane_name(Kind kind) {
  if (kind == Kind::kernel) return "kernels";
  if (kind == Kind::copy_in) return "copies in";
  return kind == Kind::copy_out ? "copies out" : "in MPI";
}

// A measured span begins while it still waits for its engine, so the one that ends first shows.
std::vector<std::string> draw_timeline(const Schedule& schedule) {
  constexpr int columns = 60;
  constexpr std::string_view marks = "0123456789abcdefghijklmnopqrstuvwxyz";
  if (!(schedule.length > 0)) return {};
  const auto column_at = [&](double time, int least, int most) {
    return static_cast<int>(
        std::clamp<double>(std::round(columns * time / schedule.length), least, most));
  };
  std::vector<Operation> operations = schedule.operations;
  std::ranges::sort(operations, std::greater(), &Operation::end);
  std::vector<std::string> rows;
  for (const Kind lane : {Kind::copy_in, Kind::kernel, Kind::copy_out, Kind::receive}) {
    std::string row(columns, '.');
    for (const Operation& operation : operations) {
      if ((operation.kind == Kind::send ? Kind::receive : operation.kind) != lane) continue;
      const int first = column_at(operation.start, 0, columns - 1);
      const bool has_mark = operation.is_queued() && operation.stream < marks.size();
      std::fill(row.begin() + first, row.begin() + column_at(operation.end, first + 1, columns),
                has_mark ? marks[operation.stream] : '#');
    }
    if (row != std::string(columns, '.'))
      rows.push_back(fmt::format("{:<11}{}", lane_name(lane), row));
  }
  return rows;
}

}  // namespace pmpp
