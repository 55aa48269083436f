#include <fmt/core.h>

#include "grader/cases/element.hpp"
#include "grader/cases/expectation.hpp"
#include "grader/reading/readers.hpp"

namespace pmpp::reading {
namespace {

// With fewer wrong values than this, a pattern could be chance.
constexpr std::size_t fewest_wrong = 4;

// Whether each element is the one that belongs at `source(index)`, where that is in the array.
bool is_moved(const Output& output, const std::function<std::size_t(std::size_t)>& source) {
  std::size_t explained = 0;
  std::size_t outside = 0;
  for (std::size_t i = 0; i < output.actual.size(); ++i) {
    const std::size_t from = source(i);
    if (from >= output.expected.size()) {
      ++outside;
    } else if (matches(output.actual[i], output.expected[from])) {
      explained += output.is_wrong(i) ? 1 : 0;
    } else {
      return false;
    }
  }
  return explained >= std::max(fewest_wrong, outside);
}

// Whether each element is factor * expected + offset, and the values vary enough to prove it.
bool is_linear(const Output& output, double factor, double offset) {
  if (!std::isfinite(factor) || !std::isfinite(offset)) return false;
  std::vector<double> proofs;
  for (std::size_t i = 0; i < output.actual.size(); ++i) {
    const auto [right, tolerance] = output.expected[i];
    // The factor or offset was itself measured on a rounded value.
    const double slack = 2 * tolerance * std::max(1.0, std::abs(factor)) +
                         (facts_of(output.type).is_real ? 1e-6 : 1e-12) *
                             (std::abs(factor * right) + std::abs(offset));
    if (!matches(output.actual[i], {factor * right + offset, slack})) return false;
    const bool clearly_wrong = std::abs(output.actual[i] - right) > 2 * slack;
    const auto is_like = [&](double proof) { return std::abs(proof - right) <= 4 * slack; };
    if (clearly_wrong && proofs.size() < fewest_wrong && std::ranges::none_of(proofs, is_like))
      proofs.push_back(right);
  }
  return proofs.size() == fewest_wrong;
}

double size_of(const Expected& expected) {
  return std::abs(expected.value);
}

Mistake low_precision() {
  return {"low-precision",
          "The values are close, but further off than rounding in this type explains. Does "
          "something pass through half precision, a rough approximation, or a constant "
          "with too few digits?"};
}

}  // namespace

Guess read_zeros(const Output& output) {
  if (std::ranges::any_of(output.actual, [](double value) { return value != 0; })) return {};
  return Mistake{
      "all-zeros",
      fmt::format("{} holds nothing but zero. Does the code that computes it run at "
                  "all, and is its result stored? A factor that was never set, an "
                  "integer division or a sum kept in an int can turn everything into zero too.",
                  output.name)};
}

Guess read_not_a_number(const Output& output) {
  for (std::size_t i = 0; i < output.actual.size(); ++i) {
    if (output.states[i] != State::wrong || std::isfinite(output.actual[i])) continue;
    return Mistake{"not-a-number",
                   fmt::format("{} holds NaN or infinity. Those come from dividing by zero, from "
                               "the root or logarithm of a negative number, or from a value too "
                               "large for its type, and they spread to all that they touch.",
                               output.name)};
  }
  return {};
}

Guess read_transposed(const Output& output) {
  if (output.extents.size() != 2 || output.channels != 1) return {};
  for (const std::size_t length : output.extents) {
    const std::size_t other = output.actual.size() / length;
    if (!is_moved(output, [=](std::size_t i) { return i % length * other + i / length; })) continue;
    return Mistake{"transposed",
                   fmt::format("{} has the right values, but with rows and columns exchanged. "
                               "Which of your two indices counts rows, and how long is a row?",
                               output.name)};
  }
  return {};
}

Guess read_reversed(const Output& output) {
  if (!is_moved(output, [&](std::size_t i) { return output.actual.size() - 1 - i; })) return {};
  return Mistake{"reversed",
                 fmt::format("{} has the right values in reverse order. Does a comparison or an "
                             "index run the wrong way?",
                             output.name)};
}

Guess read_shifted(const Output& output) {
  std::size_t step = output.channels;
  for (std::size_t axis = output.extents.size(); axis-- > 0; step *= output.extents[axis]) {
    for (const bool late : {true, false}) {
      const std::int64_t edge = late ? 0 : output.extents[axis] - 1;
      const auto source = [&](std::size_t i) {
        if (output.coordinate(i, axis) == edge) return SIZE_MAX;
        return late ? i - step : i + step;
      };
      if (!is_moved(output, source)) continue;
      return Mistake{"shifted",
                     fmt::format("The values in {} are right, but each lies one {} too {}. Which "
                                 "index is off by one?",
                                 output.name, output.axis_name(axis), late ? "late" : "early")};
    }
  }
  return {};
}

Guess read_factor(const Output& output) {
  const auto at = std::ranges::max_element(output.expected, {}, size_of) - output.expected.begin();
  const double factor = output.actual[at] / output.expected[at].value;
  // Nearer to 1 it is a matter of precision, and nearer to 0 any small values would fit.
  if (std::abs(factor - 1) < 1e-3 ||
      std::abs(output.actual[at]) <= 16 * output.expected[at].tolerance ||
      !is_linear(output, factor, 0)) {
    return {};
  }
  return Mistake{"constant-factor",
                 fmt::format("Every value is {:.4g} times what it should be. Is a scale missing or "
                             "applied twice, a sign turned round, or each term counted more than "
                             "once?",
                             factor)};
}

Guess read_offset(const Output& output) {
  const auto at =
      std::ranges::min_element(output.expected, {}, &Expected::tolerance) - output.expected.begin();
  const double offset = output.actual[at] - output.expected[at].value;
  if (!is_linear(output, 1, offset)) return {};
  return Mistake{"constant-offset",
                 fmt::format("Every value is too {} by {:.4g}. What does each result start from, "
                             "and is one term left out or counted twice?",
                             offset > 0 ? "large" : "small", std::abs(offset))};
}

Guess read_low_precision(const Output& output) {
  const std::size_t count = output.actual.size();
  if (!facts_of(output.type).is_real || output.wrong_count() < std::max(fewest_wrong, count / 2))
    return {};
  // A sum whose terms cancel has the errors of the other sums, however small it is itself.
  std::vector<Expected> by_size = output.expected;
  std::ranges::nth_element(by_size, by_size.begin() + count / 2, {}, size_of);
  const double typical = output.extents.empty() ? 0 : size_of(by_size[count / 2]);
  for (std::size_t i = 0; i < count; ++i) {
    const Expected& right = output.expected[i];
    if (!matches(output.actual[i], {right.value, 0.01 * std::max(size_of(right), typical)}))
      return {};
  }
  return low_precision();
}

Guess read_always_close(const Evidence& evidence) {
  const auto is_close = [](const Output& output) {
    double largest = 0;
    for (const Expected& right : output.expected) largest = std::max(largest, size_of(right));
    return output.is_exact && facts_of(output.type).is_real &&
           std::ranges::equal(output.actual, output.expected, [&](double value, Expected right) {
             return matches(value, {right.value, 0.01 * largest});
           });
  };
  if (evidence.failures.size() < fewest_wrong || !std::ranges::all_of(evidence.failures, is_close))
    return {};
  return low_precision();
}

Guess read_misplaced(const Output& output) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!facts_of(output.type).is_real || output.actual.empty() ||
      !std::ranges::all_of(output.actual, is_finite))
    return {};
  std::vector<double> actual = output.actual;
  std::vector<Expected> expected = output.expected;
  std::ranges::sort(actual);
  std::ranges::sort(expected, {}, &Expected::value);
  const double tolerance = std::ranges::max(expected, {}, &Expected::tolerance).tolerance;
  std::size_t moved = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (!matches(actual[i], {expected[i].value, tolerance})) return {};
    moved += matches(output.actual[i], {output.expected[i].value, 16 * tolerance}) ? 0 : 1;
  }
  if (moved < fewest_wrong) return {};
  return Mistake{"misplaced",
                 fmt::format("{} has all the right values, but some lie in each other's places. So "
                             "the arithmetic works: is each result stored where it belongs?",
                             output.name)};
}

}  // namespace pmpp::reading
