// Causal attention: in each head, token i mixes the values of tokens 0 to i.
#include "grader/problems/row_cache.hpp"
#include "grader/problems/softmax_parts.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"queries", Type::f32, Role::input},
                         {"keys", Type::f32, Role::input},
                         {"values", Type::f32, Role::input},
                         {"output", Type::f32, Role::output},
                         {"heads", Type::i32, Role::scalar},
                         {"length", Type::i32, Role::scalar}},
          .sizes = {{"heads", 1, 32}, {"length", 1, 4096}},
          .golden = {{1, 2}},
          .small = {{{1, 1}},
                    {{2, 7}},
                    {{1, 9}, "huge scores"},
                    {{1, 9}, "very negative scores"},
                    {{1, 64}},
                    {{1, 65}},
                    {{2, 97}}},
          .counted = {{1, 128}},
          .medium = {{{2, 131}, "huge scores"}, {{3, 193}}},
          .large = {{{4, 256}}, {{7, 509}}, {{12, 1024}}, {{3, 4093}}, {{32, 2048}}}};
}

Work work(const Shape& shape) {
  const double tokens = shape.sizes[0] * shape.sizes[1];
  const double pairs = tokens * (shape.sizes[1] + 1) / 2;
  return {.bytes = 16 * head_size * tokens, .flops = 4 * head_size * pairs};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const Extents extents = {shape.sizes[0], shape.sizes[1], head_size};
  generate_queries(arguments, shape, "queries", extents);
  generate_keys(arguments, shape, "keys", extents);
  arguments.random<float>("values", extents, &Random::signed_real);
  arguments.output("output", extents);
  arguments.scalar<int>("heads", shape.sizes[0]);
  arguments.scalar<int>("length", shape.sizes[1]);
}

// Rows count through all tokens of all heads.
auto contexts(const Arguments& arguments, bool causal) {
  return [causal, queries = arguments.input<float>("queries"),
          keys = arguments.input<float>("keys"), values = arguments.input<float>("values"),
          length = arguments.scalar<int>("length")](std::size_t row) {
    const std::size_t token = row % length;
    const std::size_t head = (row - token) * head_size;
    return Context{&queries[row * head_size], &keys[head], &values[head],
                   causal ? token + 1 : length};
  };
}

auto attended(const Arguments& arguments, bool causal, double scale) {
  const auto rows = once_per_row(arguments.shape.sizes[0] * arguments.shape.sizes[1],
                                 [scale, context_of = contexts(arguments, causal)](
                                     std::size_t row) { return attend(context_of(row), scale); });
  return [=](std::size_t i) { return rows(i / head_size)[i % head_size]; };
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto follows = [&](bool causal, double scale) {
    const auto other = attended(wrong.arguments, causal, scale);
    return wrong.follow([&](std::size_t i) { return other(i).value; });
  };
  if (follows(false, 0.125)) {
    return Mistake{"not-causal",
                   "Every token looks at the whole sequence. It may see only itself and the tokens "
                   "before it."};
  }
  if (follows(true, 1)) {
    return Mistake{"unscaled-scores",
                   "Your scores are the plain dot products. Each must be divided by 8, the root of "
                   "the vectors' length."};
  }
  return diagnose_exponent_range(wrong);
}

std::vector<Answer> answers(const Arguments& arguments) {
  return {{.output = "output", .at = attended(arguments, true, 0.125), .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto output = arguments.output<float>("output");
  const auto context_of = contexts(arguments, true);
  const std::size_t length = arguments.scalar<int>("length");
  cpu.for_range(output.size() / head_size, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      // Early and late tokens take turns, so that any slice is a fair part of the job.
      const std::size_t turn = i % length;
      const std::size_t row = i - turn + (turn % 2 == 0 ? turn / 2 : length - 1 - turn / 2);
      attend_on_cpu(context_of(row), &output[row * head_size]);
    }
  });
}

const RegisteredProblem problem({"attention", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
