// output[0..*count) = the distinct keys of a sorted input, in order.
#include "grader/problems/selection.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"input", Type::i32, Role::input},
                         {"output", Type::i32, Role::output},
                         {"count", Type::i32, Role::output},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 26}},
          .golden = {{10}},
          .small = {{{1}},
                    {{2}, "all equal"},
                    {{3}, "from 0"},
                    {{5}, "from -1"},
                    {{7}, "from the least int"},
                    {{33}},
                    {{256}},
                    {{513}, "hardly any equal"},
                    {{1031}},
                    {{1100}, "all equal"}},
          .counted = {{1 << 13}},
          .medium = {{{20'011}, "hardly any equal"}, {{(1 << 18) + 2051}}},
          .large = {{{(1 << 21) + 4099}}, {{(1 << 24) + 3}}, {{1 << 26}}}};
}

Work work(const Shape& shape) {
  const double n = shape.sizes[0];
  return {.bytes = 4 * n + 4 * n / 2 + 4};
}

// No value can stand for "there is no key before the first".
double first_key(const Shape& shape, Random& random) {
  if (shape.variant == "from 0") return 0;
  if (shape.variant == "from -1") return -1;
  if (shape.variant == "from the least int") return INT_MIN;
  return random.integer(1, 90);
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  const double mean_step = shape.variant == "all equal"          ? 0
                           : shape.variant == "hardly any equal" ? 1000
                                                                 : 0.5;
  const double first = first_key(shape, arguments.generator());
  keys::add_ascending(arguments, "input", n, first, first + mean_step * n);
  arguments.output("output", {n});
  arguments.output("count", {1});
  arguments.scalar("n", n);
}

auto test_of(const Arguments& arguments) {
  return [input = arguments.input<int>("input")](std::size_t i) {
    return i == 0 || input[i] != input[i - 1];
  };
}

std::optional<Mistake> diagnose_count(const WrongResults& wrong) {
  const auto input = wrong.arguments.input<int>("input");
  const double surplus = wrong.actual[0] - wrong.expected[0].value;
  // Of a long input, a count of 0 says that nothing is counted at all.
  if (surplus == -1 && (wrong.actual[0] > 0 || input.size() < 16)) {
    return Mistake{"one-run-missed",
                   "One key is missing. The first element has no neighbour on its left, and the "
                   "last none on its right. Is the run at that end kept, whatever its key?"};
  }
  for (std::size_t tile = 32; tile < input.size(); tile *= 2) {
    double cut_runs = 0;
    for (std::size_t i = tile; i < input.size(); i += tile) cut_runs += input[i] == input[i - 1];
    if (surplus != cut_runs) continue;
    return Mistake{"runs-cut",
                   "A run that crosses from one block or warp into the next is counted twice. The "
                   "first thread of each has a left neighbour too."};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  std::vector<Answer> all = keys::packed_answers(arguments.input<int>("input"), test_of(arguments));
  all[0].diagnose = diagnose_count;
  return all;
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  keys::pack_on_cpu(arguments, cpu.threads(), test_of(arguments));
}

const RegisteredProblem problem({"unique", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
