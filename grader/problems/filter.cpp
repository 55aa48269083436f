// output[0..*count) = the elements of input that are greater than threshold: in their order for
// "filter", and in any for "filter-any-order".
#include <map>

#include "grader/problems/selection.hpp"

namespace pmpp {
namespace {

constexpr int largest_value = 500;

Description describe() {
  return {.parameters = {{"input", Type::i32, Role::input},
                         {"output", Type::i32, Role::output},
                         {"count", Type::i32, Role::output},
                         {"n", Type::i32, Role::scalar},
                         {"threshold", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 26}},
          .golden = {{10}},
          .small = {{{1}, "all kept"},
                    {{2}, "none kept"},
                    {{3}},
                    {{32}},
                    {{33}, "all kept"},
                    {{255}},
                    {{256}},
                    {{257}, "all kept"},
                    {{600}, "none kept"},
                    {{1024}},
                    {{1031}, "few kept"},
                    {{2053}}},
          .counted = {{1 << 15}},
          .medium = {{{20'011}, "all kept"}, {{70'001}, "few kept"}, {{(1 << 19) + 2051}}},
          .large = {{{(1 << 22) + 4099}}, {{(1 << 24) + 3}}, {{1 << 26}}}};
}

Work work(const Shape& shape) {
  const double n = shape.sizes[0];
  return {.bytes = 4 * n + 4 * n / 2 + 4};
}

int threshold_for(const Shape& shape) {
  if (shape.variant == "all kept") return -largest_value - 1;
  if (shape.variant == "none kept") return largest_value;
  if (shape.variant == "few kept") return largest_value - 20;
  // Below zero where the last tile is ragged, so that zeros in its gaps would be kept.
  return shape.sizes[0] % 2 == 1 ? -3 : 5;
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  arguments.random<int>(
      "input", {n}, [](Random& random) { return random.integer(-largest_value, largest_value); });
  arguments.output("output", {n});
  arguments.output("count", {1});
  arguments.scalar("n", n);
  arguments.scalar("threshold", threshold_for(shape));
}

auto test_of(const Arguments& arguments) {
  return [input = arguments.input<int>("input"), threshold = arguments.scalar<int>("threshold")](
             std::size_t i) { return input[i] > threshold; };
}

std::optional<Mistake> diagnose_count(const WrongResults& wrong) {
  const auto input = wrong.arguments.input<int>("input");
  const int threshold = wrong.arguments.scalar<int>("threshold");
  const double surplus = wrong.actual[0] - wrong.expected[0].value;
  const double n = input.size();
  if (surplus == std::ranges::count(input, threshold)) {
    return Mistake{"threshold-included",
                   "The count includes the values that equal threshold. Only greater ones stay."};
  }
  if (wrong.actual[0] == n && surplus > 1) {
    return Mistake{"everything-counted",
                   "The count is n. Only a value that is kept may take a place in output."};
  }
  const bool is_whole_warps = std::fmod(n + surplus, 32) == 0;
  if (threshold < 0 && surplus > 0 && surplus < 1 << 15 && is_whole_warps) {
    return Mistake{"padding-kept",
                   "The count is too high by the number of spare places in the last warp or tile. "
                   "What do you test there? Even 0 is greater than a negative threshold."};
  }
  if (surplus > 0 && n > 4096) {
    return Mistake{"counted-twice",
                   "The count is too high, though shorter inputs pass. Where the blocks' counts "
                   "are added up, does each go in exactly once?"};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  std::vector<Answer> all = keys::packed_answers(arguments.input<int>("input"), test_of(arguments));
  all[0].diagnose = diagnose_count;
  return all;
}

std::uint64_t fingerprint_above(std::span<const int> values, std::int64_t threshold) {
  std::uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) if (values.size() > keys::parallel_count)
  for (const int value : values) sum += keys::fingerprint(value) * (value > threshold);
  return sum;
}

std::string find_wrong_member(const Arguments& results, std::size_t count) {
  const auto input = results.input<int>("input");
  const auto output = results.output<int>("output").first(count);
  const int threshold = results.scalar<int>("threshold");
  if (fingerprint_above(input, threshold) == fingerprint_above(output, INT64_MIN)) return {};

  std::map<int, std::size_t> unused;
  for (const int value : input) unused[value] += value > threshold;
  for (std::size_t i = 0; i < count; ++i) {
    const auto found = unused.find(output[i]);
    const std::string fact = "output[" + std::to_string(i) + "] is " + std::to_string(output[i]);
    if (found == unused.end())
      return fact + ", which is not in the input. Did any thread write that place?";
    if (output[i] <= threshold)
      return fact + ", which is not greater than the threshold, " + std::to_string(threshold) + '.';
    if (found->second-- == 0)
      return fact + ", which is now in the output more often than in the input.";
  }
  return {};
}

std::vector<Answer> answers_in_any_order(const Arguments& arguments) {
  std::vector<Answer> all = answers(arguments);
  all[1].diagnose = nullptr;
  all[1].property = [count = all[1].count](const Arguments& results) {
    return find_wrong_member(results, count);
  };
  return all;
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  keys::pack_on_cpu(arguments, cpu.threads(), test_of(arguments));
}

const RegisteredProblem stable({"filter", describe, work, generate, answers, run_on_cpu});
const RegisteredProblem any_order({"filter-any-order", describe, work, generate,
                                   answers_in_any_order, run_on_cpu});

}  // namespace
}  // namespace pmpp
