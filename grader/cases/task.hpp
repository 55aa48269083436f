#pragma once

#include <string>
#include <vector>

#include "grader/problems/problem.hpp"

namespace pmpp {

/// A problem as one exercise sets it: its description may promise less, or allow more.
struct Task {
  const Problem* problem = nullptr;
  Description description;
  bool host_pointers = false;
  bool pinned = false;  // that host memory is
  /// If set, `solve` runs on several MPI ranks. Each gets some rows of every array, and their
  /// number in the scalar of this name.
  std::string split;
};

enum class Tier { golden, small, counted, medium, large };

struct Case {
  Shape shape;
  Tier tier = Tier::small;
  std::string name;  // such as "n = 1,000"
  Work work;

  /// One figure by which cases are ordered, and run times are foreseen.
  double effort() const { return work.bytes + work.flops; }
};

/// The task's cases, smallest first, each brought within the promised sizes.
std::vector<Case> plan_cases(const Task& task);

/// The promise about a size as a lesson must state it, such as "1 <= n <= 4,096".
std::string promise_text(const SizeRange& range);

/// The parameter's C++ type, such as "const float*".
std::string type_text(const Parameter& parameter);
/// extern "C" void solve(...)
std::string declaration_text(const Task& task);

}  // namespace pmpp
