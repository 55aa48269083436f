#include <fmt/core.h>

#include <numeric>
#include <set>

#include "grader/reading/readers.hpp"
#include "grader/support/text.hpp"

namespace pmpp::reading {
namespace {

constexpr std::int64_t lanes = 32;

Guess read_square_pair(const Evidence& evidence, std::size_t one, std::size_t other) {
  int squares = 0;
  int oblongs = 0;
  bool has_strip = false;
  bool could_be_tiles = true;
  for (const auto& [sizes, passed] : evidence.cases) {
    const bool square = sizes[one] == sizes[other];
    const bool strip = sizes[one] == 1 || sizes[other] == 1;
    if (square != passed && (square || !strip)) return {};
    has_strip = has_strip || (passed && !square);
    if (strip) continue;
    ++(square ? squares : oblongs);
    const bool round = sizes[one] % 16 == 0 && sizes[other] % 16 == 0;
    could_be_tiles = could_be_tiles && (round == passed || sizes[one] < 8);
  }
  if (squares < 2 || oblongs < 2) return {};
  return Mistake{
      "only-squares",
      fmt::format("It passes where {} equals {}, and fails where they differ{}. Are the two mixed "
                  "up? Which of them does x cover, and how long is a row of each array?{}",
                  evidence.size_names[one], evidence.size_names[other],
                  has_strip ? " (unless one is 1)" : "",
                  could_be_tiles ? " Or does it need sizes that your tiles fit exactly?" : "")};
}

// Whether being multiples of `tile` in the chosen sizes is what separates passes from failures.
// Cases smaller than the tile may go either way.
bool is_split_by(const Evidence& evidence, const std::vector<std::size_t>& chosen,
                 std::int64_t tile) {
  int passes = 0;
  int failures = 0;
  int lucky = 0;  // the terms that were dropped can add up to zero
  std::int64_t largest_pass = 0;
  std::int64_t smallest_failure = INT64_MAX;
  for (const auto& [sizes, passed] : evidence.cases) {
    bool round = true;
    std::int64_t largest = 0;
    for (const std::size_t which : chosen) {
      round = round && sizes[which] % tile == 0;
      largest = std::max(largest, sizes[which]);
    }
    if (largest < tile) continue;
    if (round && !passed) return false;
    if (!round && passed) {
      ++lucky;
      continue;
    }
    ++(passed ? passes : failures);
    largest_pass = std::max(largest_pass, passed ? largest : 0);
    smallest_failure = std::min(smallest_failure, passed ? INT64_MAX : largest);
  }
  return passes >= 2 && failures >= 2 && smallest_failure < largest_pass && lucky <= failures / 2;
}

Mistake describe_multiples(const Evidence& evidence, const std::vector<std::size_t>& chosen,
                           std::int64_t tile) {
  std::vector<std::string> names;
  std::set<std::int64_t> round_sizes;
  for (const std::size_t which : chosen) {
    names.push_back(evidence.size_names[which]);
    for (const auto& [sizes, passed] : evidence.cases) {
      if (passed && sizes[which] % tile == 0) round_sizes.insert(sizes[which]);
    }
  }
  std::vector<std::string> examples;
  for (const std::int64_t size : round_sizes) {
    if (examples.size() < 3) examples.push_back(format_count(size));
  }
  return {"only-multiples",
          fmt::format("It passes for round values of {} (such as {}) and fails between them. "
                      "What happens to the last, partly filled tile, block or vector? Is it "
                      "included, and do its gaps hold a value that changes nothing?",
                      join(names, ", "), join(examples, " and "))};
}

}  // namespace

Guess read_squares(const Evidence& evidence) {
  for (std::size_t other = 1; other < evidence.size_names.size(); ++other) {
    for (std::size_t one = 0; one < other; ++one) {
      if (Guess guess = read_square_pair(evidence, one, other)) return guess;
    }
  }
  return {};
}

Guess read_multiples(const Evidence& evidence) {
  std::vector<std::size_t> all(evidence.size_names.size());
  std::iota(all.begin(), all.end(), 0);
  // A single size is the sharper claim, but where several fit, the cases cannot tell which it is.
  for (std::int64_t tile = 4; tile <= 2048; tile *= 2) {
    std::vector<std::size_t> fitting = all;
    std::erase_if(fitting, [&](std::size_t one) { return !is_split_by(evidence, {one}, tile); });
    if (!fitting.empty()) return describe_multiples(evidence, fitting, tile);
  }
  for (std::int64_t tile = 4; tile <= 2048; tile *= 2) {
    if (is_split_by(evidence, all, tile)) return describe_multiples(evidence, all, tile);
  }
  return {};
}

Guess read_size_limit(const Evidence& evidence) {
  for (std::size_t which = 0; which < evidence.size_names.size(); ++which) {
    std::set<std::int64_t> passes;
    std::int64_t first_failure = INT64_MAX;
    for (const auto& [sizes, passed] : evidence.cases) {
      if (passed) passes.insert(sizes[which]);
      if (!passed) first_failure = std::min(first_failure, sizes[which]);
    }
    if (passes.size() < 3 || *passes.rbegin() >= first_failure) continue;
    const std::int64_t last_pass = *passes.rbegin();
    const std::string fact =
        fmt::format("Every case up to {} = {} passes, and the larger ones that were tried fail.",
                    evidence.size_names[which], format_count(last_pass));
    const bool one_size = evidence.size_names.size() == 1;
    if (one_size && last_pass <= lanes && first_failure > lanes && first_failure <= 2 * lanes) {
      return Mistake{"beyond-one-warp",
                     fact + " A warp has 32 threads. How do values get from one warp to the next?"};
    }
    if (last_pass >= 16 && first_failure <= 4099) {
      return Mistake{"beyond-one-block",
                     fact +
                         " What changes once one block or tile is no longer enough? Is each "
                         "one's part found, and combined with the others'?"};
    }
    if (last_pass > 1024) {
      return Mistake{"only-large",
                     fact +
                         " Look for a limit: a grid or buffer of fixed size, a second level "
                         "that must fit one block, or a product that overflows an int."};
    }
  }
  return {};
}

}  // namespace pmpp::reading
