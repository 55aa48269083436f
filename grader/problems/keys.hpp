#pragma once

#include <array>
#include <climits>

#include "grader/problems/problem.hpp"

// What the problems that filter, merge and sort whole numbers have in common.
namespace pmpp::keys {

/// Below this many keys, starting threads costs more than it saves.
inline constexpr std::size_t parallel_count = 1 << 21;

/// A sorted input of `count` keys that climbs in random steps from `low` to about `high`. Keys
/// repeat where the range is narrow, and where it passes the limits of an int.
inline void add_ascending(CaseBuilder& arguments, std::string_view name, int count, double low,
                          double high) {
  const std::span<int> values = arguments.sliding<int>(name, {count});
  Random random(arguments.generator().bits());
  const double longest_step = 2 * (high - low) / count;
  for (int& key : values) {
    key = static_cast<int>(std::clamp<double>(low, INT_MIN, INT_MAX));
    low += random.real(0, longest_step);
  }
}

/// Summed over an array, this depends on which keys there are and how often, but not on their
/// order.
inline std::uint64_t fingerprint(std::uint64_t key) {
  return Random(key).bits();
}

/// How the values of a wrong output compare with the right ones, order aside.
enum class Contents { same, some_repeated, foreign };

inline Contents contents_of(const WrongResults& wrong) {
  std::vector<double> actual(wrong.actual.begin(), wrong.actual.end());
  std::vector<double> expected(actual.size());
  std::ranges::transform(wrong.expected, expected.begin(), &Expected::value);
  std::ranges::sort(actual);
  std::ranges::sort(expected);
  if (actual == expected) return Contents::same;
  // One value throughout was not copied from the input, even if the input has it.
  if (actual.front() == actual.back()) return Contents::foreign;
  const auto belongs = [&](double value) { return std::ranges::binary_search(expected, value); };
  return std::ranges::all_of(actual, belongs) ? Contents::some_repeated : Contents::foreign;
}

/// The CPU's radix pass: groups the keys by `digit_of(key)`, and keeps each group's order.
template <std::size_t Digits, class DigitOf>
void distribute(std::span<const unsigned> input, unsigned* output, int threads, DigitOf digit_of) {
  std::vector<std::array<std::size_t, Digits>> places(threads);
  const auto piece = [&](int i) {
    const std::size_t begin = input.size() * i / threads;
    return input.subspan(begin, input.size() * (i + 1) / threads - begin);
  };
#pragma omp parallel for num_threads(threads)
  for (int i = 0; i < threads; ++i) {
    std::array<std::size_t, Digits> counts{};
    for (const unsigned key : piece(i)) ++counts[digit_of(key)];
    places[i] = counts;
  }
  std::size_t total = 0;
  for (std::size_t digit = 0; digit < Digits; ++digit) {
    for (auto& counts : places) {
      const std::size_t count = counts[digit];
      counts[digit] = total;
      total += count;
    }
  }
#pragma omp parallel for num_threads(threads)
  for (int i = 0; i < threads; ++i) {
    std::array<std::size_t, Digits> next = places[i];
    for (const unsigned key : piece(i)) output[next[digit_of(key)]++] = key;
  }
}

}  // namespace pmpp::keys
