// output = the keys of input in ascending order.
#include <bit>
#include <memory>

#include "grader/problems/keys.hpp"

namespace pmpp {
namespace {

// Longer inputs take too long to sort for each timed call, so their outputs are judged by property.
constexpr std::size_t longest_sorted = 1 << 17;

Description describe() {
  return {.parameters = {{"input", Type::u32, Role::input},
                         {"output", Type::u32, Role::output},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 26}},
          .golden = {{8}, "small keys"},
          .small = {{{1}},
                    {{2}, "descending"},
                    {{3}, "descending"},
                    {{33}, "descending"},
                    {{64}},
                    {{101}, "few keys"},
                    {{257}, "descending"},
                    {{1031}}},
          .counted = {{6500}},
          .medium = {{{13'001}, "few keys"}, {{66'001}}},
          .large = {{{(1 << 19) + 5}}, {{(1 << 22) - 3}}, {{(1 << 24) + 3}}, {{1 << 26}}}};
}

Work work(const Shape& shape) {
  return {.bytes = 8.0 * shape.sizes[0]};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  if (shape.variant == "descending") {
    const std::span<unsigned> input = arguments.fixed<unsigned>("input", {n});
    for (unsigned& key : input) key = arguments.generator().bits();
    std::ranges::sort(input, std::greater());
  } else if (shape.variant == "few keys") {
    // 0 and the largest key are among them, since sorts like to pad with those.
    arguments.random<unsigned>("input", {n},
                               [](Random& random) { return random.integer(0, 5) * 0x33333333; });
  } else {
    const unsigned largest = shape.variant == "small keys" ? 99 : UINT_MAX;
    arguments.random<unsigned>("input", {n},
                               [=](Random& random) { return random.integer(0, largest); });
  }
  arguments.output("output", {n});
  arguments.scalar("n", n);
}

// The most bits at the top, or at the bottom, by which the keys are in order.
int sorted_bits(std::span<const unsigned> values, bool from_top) {
  for (int bits = 31; bits > 0; --bits) {
    const auto part = [=](unsigned key) {
      return from_top ? key >> (32 - bits) : key << (32 - bits);
    };
    if (std::ranges::is_sorted(values, {}, part) && part(values.front()) != part(values.back()))
      return bits;
  }
  return 0;
}

std::optional<Mistake> diagnose_order(std::span<const unsigned> output) {
  if (std::ranges::is_sorted(output, {}, [](unsigned key) { return static_cast<int>(key); })) {
    return Mistake{
        "signed-keys",
        "The keys from 2^31 up come first, as if they were negative. They are unsigned."};
  }
  if (std::ranges::is_sorted(output, std::greater())) return std::nullopt;
  // A few keys fall into any of the patterns below by chance.
  if (output.size() < 32) return std::nullopt;

  std::size_t run_starts = 0;
  bool is_near = true;
  for (std::size_t i = 1; i < output.size(); ++i) {
    if (output[i] < output[i - 1]) run_starts |= i;
    is_near = is_near && (i < 3 || output[i - 3] <= output[i]);
  }
  if (is_near) {
    return Mistake{"nearly-sorted",
                   "All the keys are there, and none is more than two places from its own. Does "
                   "the sort stop just too soon?"};
  }
  if (const int bits = sorted_bits(output, false); bits >= 4) {
    return Mistake{"high-bits-unsorted",
                   "The keys are in order by their lowest " + std::to_string(bits) +
                       " bits only. Is there a pass for every digit, from the lowest up, and "
                       "does the last pass write to output?"};
  }
  if (const int run = 1 << std::countr_zero(run_starts); run >= 8) {
    return Mistake{"sorted-runs",
                   "Each run of " + std::to_string(run) +
                       " keys is sorted, but the runs are not merged. Is there a last pass, and "
                       "does it write to output?"};
  }
  if (const int bits = sorted_bits(output, true); bits > 0) {
    return Mistake{"unstable-pass",
                   "The keys are in order by their top " + std::to_string(bits) +
                       (bits == 1 ? " bit" : " bits") +
                       ", but not by those below. In a radix sort, that means that a pass undid "
                       "the passes before it. Keys with equal digits must keep their order: is a "
                       "key's place always after those of the equal digits before it in the "
                       "array? Atomics, for one, do not see to that."};
  }
  return std::nullopt;
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const keys::Contents contents = keys::contents_of(wrong);
  if (contents == keys::Contents::foreign) return std::nullopt;
  if (contents == keys::Contents::same)
    return diagnose_order(wrong.arguments.output<unsigned>("output"));
  return Mistake{"keys-lost",
                 "Some keys appear too often, and others are missing. Does every key get a place "
                 "of its own, also when keys are equal?"};
}

std::string find_fault(const Arguments& results) {
  const auto input = results.input<unsigned>("input");
  const auto output = results.output<unsigned>("output");
  const std::size_t n = input.size();
  std::size_t descent = n;
  std::uint64_t difference = 0;
#pragma omp parallel for reduction(min : descent) reduction(+ : difference)
  for (std::size_t i = 0; i < n; ++i) {
    if (i > 0 && output[i] < output[i - 1]) descent = std::min(descent, i);
    difference += keys::fingerprint(input[i]) - keys::fingerprint(output[i]);
  }
  if (difference != 0) return "output does not hold the same keys as input.";
  if (descent == n) return {};
  return "output[" + std::to_string(descent) + "] is " + std::to_string(output[descent]) +
         ", less than the key before it, " + std::to_string(output[descent - 1]) + '.';
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto input = arguments.input<unsigned>("input");
  if (input.size() > longest_sorted) return {{.output = "output", .property = find_fault}};
  const auto sorted = std::make_shared<std::vector<unsigned>>(input.begin(), input.end());
  std::ranges::sort(*sorted);
  const auto at = [=](std::size_t i) { return Expected{static_cast<double>((*sorted)[i])}; };
  return {{.output = "output", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  std::span<const unsigned> from = arguments.input<unsigned>("input");
  // A radix sort takes the same time for each key, so a slice is a sort of the first keys alone.
  cpu.for_range(from.size(), [](std::size_t, std::size_t) {});
  from = from.first(std::llround(cpu.share() * from.size()));
  const auto spare = std::make_unique_for_overwrite<unsigned[]>(from.size());
  for (int pass = 0; pass < 4; ++pass) {
    unsigned* to = pass % 2 == 0 ? spare.get() : arguments.output<unsigned>("output").data();
    keys::distribute<256>(from, to, cpu.threads(),
                          [=](unsigned key) { return key >> 8 * pass & 255; });
    from = {to, from.size()};
  }
}

const RegisteredProblem problem({"sort", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
