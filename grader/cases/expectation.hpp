#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/cases/instance.hpp"

namespace pmpp {

/// NaN is within no tolerance, and an infinity only matches itself.
inline bool matches(double actual, const Expected& expected) {
  return actual == expected.value || std::abs(actual - expected.value) <= expected.tolerance;
}

/// An output that is wrong, with everything that was compared of it.
struct Mismatch {
  std::size_t argument = 0;
  std::string broken_property;       // if set, `expected` is only an example
  std::vector<std::size_t> indices;  // ascending; all that count, unless `sampled`
  std::vector<double> actual;
  std::vector<Expected> expected;
  bool sampled = false;
  std::optional<Mistake> mistake;  // what the problem makes of it

  bool is_wrong(std::size_t position) const {
    return !matches(actual[position], expected[position]);
  }
};

/// What the outputs of one call must hold.
class Expectation {
 public:
  Expectation(const Task& task, const Instance& instance, const Offsets& offsets);

  const std::vector<Answer>& answers() const { return answers_; }
  /// The inputs that the answers are for.
  const Arguments& arguments() const { return arguments_; }

  /// Computes every element now, for use by several calls.
  void tabulate();
  /// Takes an answer's values from a stored array instead. Tolerances stay.
  void adopt_values(std::size_t answer, const void* stored);

  /// Compares one answer. `results` has a pointer for each compared argument, and `sample` the
  /// ascending indices to look at; without it, all are.
  std::optional<Mismatch> compare(const Answer& answer, const std::vector<void*>& results,
                                  std::optional<std::vector<std::size_t>> sample = {}) const;

 private:
  const Instance& instance_;
  Arguments arguments_;
  std::vector<Answer> answers_;
};

}  // namespace pmpp
