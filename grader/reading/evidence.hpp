#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/findings/finding.hpp"
#include "grader/problems/problem.hpp"

namespace pmpp::reading {

struct Launch {
  Index3 grid;
  Index3 block;
};

enum class State : std::uint8_t {
  right,
  wrong,
  unwritten,  // still the garbage that it arrived with, even if that happens to be right
};

/// One output of one call that went wrong.
struct Output {
  std::string case_name;
  std::size_t input_count = 0;  // elements in all inputs, which says how much a match is worth
  std::string name;
  Type type = Type::f32;
  Extents extents;           // without a picture's channels; one, if only a part of it counts
  std::size_t channels = 1;  // elements at each place
  std::vector<double> actual;
  std::vector<Expected> expected;
  std::vector<State> states;       // one for each element
  bool follows_garbage = false;    // what was written changes with the garbage in memory
  bool unchanged = false;          // an in-place argument came back as it went in
  bool is_exact = true;            // false if several answers are right, or it was only sampled
  std::optional<Mistake> mistake;  // what the problem makes of it
  bool launched = true;
  std::vector<Launch> launches;  // known only on the simulator

  bool is_wrong(std::size_t index) const;
  std::size_t wrong_count() const;
  /// Whether there is nothing wrong with it but elements that were never written.
  bool is_only_unwritten() const;
  /// An element's place along an axis of `extents`.
  std::int64_t coordinate(std::size_t index, std::size_t axis) const;
  /// "column", "row", "plane" or, in one dimension, "element".
  const char* axis_name(std::size_t axis) const;
};

struct TriedCase {
  std::vector<std::int64_t> sizes;
  bool passed = false;
};

/// All that is known about a file whose outputs are wrong.
struct Evidence {
  std::vector<Output> failures;  // of one argument, smallest case first; never empty
  std::vector<std::string> size_names;
  std::vector<TriedCase> cases;
  bool host_pointers = false;
  bool varies = false;            // the same call, made again, gave other values
  bool right_when_fresh = false;  // it passes as the first call of a new process
};

/// Sets `states` and `follows_garbage`. The call's memory arrived filled with the byte `poison`.
/// `again` is the output of the same call with `other_poison`, or empty.
void classify(Output& output, std::uint8_t poison, const std::vector<double>& again,
              std::uint8_t other_poison);

}  // namespace pmpp::reading
