// bins[v] = how many of the bytes input[0..n) have the value v
#include <array>
#include <numeric>

#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

using Byte = std::uint8_t;
constexpr int bin_count = 256;
using Counts = std::array<unsigned, bin_count>;

Description describe() {
  return {.parameters = {{"input", Type::u8, Role::input},
                         {"bins", Type::u32, Role::output},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 28}},
          .golden = {{12}, "few values"},
          .small = {{{1}},
                    {{3}},
                    {{17}, "few values"},
                    {{255}},
                    {{256}, "skewed"},
                    {{257}},
                    {{1024}},
                    {{1031}, "skewed"},
                    {{4099}}},
          .counted = {{1 << 15}, "skewed"},
          .medium = {{{(1 << 17) + 15}, "skewed"}, {{(1 << 18) + 2051}}},
          .large = {{{(1 << 21) + 4099}, "uniform"},
                    {{(1 << 24) + 3}, "uniform"},
                    {{(1 << 26) + 13}, "uniform"},
                    {{1 << 28}, "uniform"},
                    {{(1 << 21) + 4099}, "skewed"},
                    {{(1 << 24) + 3}, "skewed"},
                    {{(1 << 26) + 13}, "skewed"},
                    {{1 << 28}, "skewed"}}};
}

Work work(const Shape& shape) {
  return {.bytes = static_cast<double>(shape.sizes[0]) + 4 * bin_count};
}

// Like a scanned page: long stretches of one background value, about 85% of all, between short
// stretches of other values.
void fill_skewed(std::span<Byte> values, Random& random) {
  const auto background = static_cast<Byte>(random.bits());
  for (bool is_background = true; !values.empty(); is_background = !is_background) {
    const std::size_t length =
        std::min<std::size_t>(random.integer(1, is_background ? 360 : 64), values.size());
    std::ranges::fill(values.first(length),
                      is_background ? background : static_cast<Byte>(random.bits()));
    values = values.subspan(length);
  }
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  if (shape.variant == "skewed") {
    fill_skewed(arguments.sliding<Byte>("input", {n}), arguments.generator());
  } else if (shape.variant == "few values") {
    arguments.random<Byte>("input", {n}, [](Random& random) { return random.integer(0, 4); });
  } else {
    arguments.random<Byte>("input", {n}, &Random::bits);
  }
  arguments.output("bins", {bin_count});
  arguments.scalar("n", n);
}

// Safe to call from several threads. Four tables keep equal neighbours from waiting for each other.
void add_counts(std::span<const Byte> values, unsigned* bins) {
  std::array<Counts, 4> tables{};
  std::size_t i = 0;
  for (; i + 4 <= values.size(); i += 4) {
    ++tables[0][values[i]];
    ++tables[1][values[i + 1]];
    ++tables[2][values[i + 2]];
    ++tables[3][values[i + 3]];
  }
  for (; i < values.size(); ++i) ++tables[0][values[i]];
  for (int bin = 0; bin < bin_count; ++bin) {
#pragma omp atomic
    bins[bin] += tables[0][bin] + tables[1][bin] + tables[2][bin] + tables[3][bin];
  }
}

Counts count(std::span<const Byte> values) {
  constexpr std::size_t piece = 1 << 21;
  Counts counts{};
#pragma omp parallel for if (values.size() > piece)
  for (std::size_t first = 0; first < values.size(); first += piece)
    add_counts(values.subspan(first, std::min(piece, values.size() - first)), counts.data());
  return counts;
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto input = wrong.arguments.input<Byte>("input");
  const double total = std::accumulate(wrong.actual.begin(), wrong.actual.end(), 0.0);
  const double n = input.size();
  // The general readings know zeros and garbage better.
  if (total == 0 || total > 1024 * n) return std::nullopt;

  const auto keeps_only = [&](std::size_t kept) {
    return wrong.follow(
        [&](std::size_t bin) { return bin < kept ? wrong.expected[bin].value : 0; });
  };
  for (std::size_t kept = 32; kept < bin_count; kept += 32) {
    if (!keeps_only(kept)) continue;
    if (keeps_only(kept + 32)) return std::nullopt;  // too few values to tell where the bins end
    return Mistake{"upper-bins-empty",
                   "The first " + std::to_string(kept) +
                       " bins are right, and all the others are 0. Which thread is meant to "
                       "deliver the count of bin " +
                       std::to_string(kept) + "?"};
  }
  if (total == n) return std::nullopt;
  const std::string fact = "Your counts add up to " + std::to_string(std::llround(total)) +
                           ", but n is " + std::to_string(input.size()) + ". ";
  if (total > n) {
    return Mistake{"counts-too-high",
                   fact +
                       "Is a byte counted by two threads, is padding counted, or is a private "
                       "count added to bins more than once?"};
  }
  const Counts of_start = count(input.first(static_cast<std::size_t>(total)));
  if (wrong.follow([&](std::size_t bin) { return of_start[bin]; })) {
    return Mistake{"end-not-counted",
                   fact + "They are right for the start of the input. Who counts the rest?"};
  }
  return Mistake{"counts-too-low",
                 fact +
                     "Does every byte reach a thread? If you count in a private place first, does "
                     "the whole of each count arrive in bins, on top of what others put there?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const Counts counts = count(arguments.input<Byte>("input"));
  const auto at = [=](std::size_t bin) { return Expected{static_cast<double>(counts[bin])}; };
  return {{.output = "bins", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto input = arguments.input<Byte>("input");
  const auto bins = arguments.output<unsigned>("bins");
  cpu.for_range(input.size(), [&](std::size_t begin, std::size_t end) {
    add_counts(input.subspan(begin, end - begin), bins.data());
  });
}

const RegisteredProblem problem({"histogram", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
