#include "grader/reading/evidence.hpp"

#include <bit>

#include "grader/cases/element.hpp"
#include "grader/cases/expectation.hpp"

namespace pmpp::reading {
namespace {

// By bits, since a NaN that was computed is not the NaN that was left there.
bool is_poison(double value, Type type, std::uint8_t poison) {
  const std::uint64_t bytes = poison * std::uint64_t{0x0101010101010101};
  return std::bit_cast<std::uint64_t>(value) ==
         std::bit_cast<std::uint64_t>(read_element(&bytes, type, 0));
}

bool differ(double one, double other, double tolerance) {
  if (std::isnan(one) && std::isnan(other)) return false;
  return !matches(one, {other, 2 * tolerance + 1e-4 * std::abs(other)});
}

}  // namespace

bool Output::is_wrong(std::size_t index) const {
  return !matches(actual[index], expected[index]);
}

std::size_t Output::wrong_count() const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) count += is_wrong(i) ? 1 : 0;
  return count;
}

bool Output::is_only_unwritten() const {
  return std::ranges::find(states, State::wrong) == states.end();
}

std::int64_t Output::coordinate(std::size_t index, std::size_t axis) const {
  index /= channels;
  for (std::size_t faster = extents.size() - 1; faster > axis; --faster) index /= extents[faster];
  return index % extents[axis];
}

const char* Output::axis_name(std::size_t axis) const {
  if (extents.size() == 1) return "element";
  const std::size_t from_last = extents.size() - 1 - axis;
  return std::array{"column", "row", "plane"}[std::min<std::size_t>(from_last, 2)];
}

void classify(Output& output, std::uint8_t poison, const std::vector<double>& again,
              std::uint8_t other_poison) {
  output.states.clear();
  for (std::size_t i = 0; i < output.actual.size(); ++i) {
    const double value = output.actual[i];
    // -1 and 255 are also values that a kernel may well store.
    const bool unwritten = is_poison(value, output.type, poison) &&
                           (again.empty() ? facts_of(output.type).is_real
                                          : is_poison(again[i], output.type, other_poison));
    const State written = output.is_wrong(i) ? State::wrong : State::right;
    output.states.push_back(unwritten ? State::unwritten : written);
    if (output.states[i] == State::wrong && !again.empty() && output.is_exact &&
        differ(value, again[i], output.expected[i].tolerance)) {
      output.follows_garbage = true;
    }
  }
}

}  // namespace pmpp::reading
