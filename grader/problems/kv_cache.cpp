// One step of generation: a new token's key and value join the caches, and its query attends.
#include "grader/problems/row_cache.hpp"
#include "grader/problems/softmax_parts.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"query", Type::f32, Role::input},
                         {"key", Type::f32, Role::input},
                         {"value", Type::f32, Role::input},
                         {"key_cache", Type::f32, Role::in_place},
                         {"value_cache", Type::f32, Role::in_place},
                         {"output", Type::f32, Role::output},
                         {"heads", Type::i32, Role::scalar},
                         {"length", Type::i32, Role::scalar},
                         {"capacity", Type::i32, Role::scalar}},
          .sizes = {{"heads", 1, 32}, {"length", 0, 32767}, {"capacity", 1, 32768}},
          .golden = {{1, 1, 3}},
          .small = {{{1, 0, 1}},
                    {{2, 0, 2}},
                    {{3, 6, 9}},
                    {{1, 128, 129}},
                    {{2, 9, 16}, "huge scores"},
                    {{2, 9, 16}, "very negative scores"},
                    {{2, 131, 140}}},
          .counted = {{1, 2047, 2048}},
          .medium = {{{1, 1031, 1040}, "huge scores"}, {{31, 5, 8}}, {{3, 1024, 1100}}},
          .large = {{{8, 1023, 1024}}, {{13, 4099, 5000}}, {{8, 32767, 32768}}}};
}

Work work(const Shape& shape) {
  const double numbers = shape.sizes[0] * head_size;
  const double tokens = shape.sizes[1] + 1;
  return {.bytes = 4 * numbers * (2 * tokens + 4), .flops = 4 * numbers * tokens};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int heads = shape.sizes[0];
  const int length = shape.sizes[1];
  const int capacity = std::max<int>(shape.sizes[2], length + 1);
  generate_queries(arguments, shape, "query", {heads, head_size});
  generate_keys(arguments, shape, "key", {heads, head_size});
  arguments.random<float>("value", {heads, head_size}, &Random::signed_real);
  generate_keys(arguments, shape, "key_cache", {heads, capacity, head_size});
  arguments.random<float>("value_cache", {heads, capacity, head_size}, &Random::signed_real);
  arguments.output("output", {heads, head_size});
  arguments.scalar("heads", heads);
  arguments.scalar("length", length);
  arguments.scalar("capacity", capacity);
}

Context context_of(const Arguments& arguments, std::size_t head) {
  const std::size_t cache = head * arguments.scalar<int>("capacity") * head_size;
  return {.query = &arguments.input<float>("query")[head * head_size],
          .keys = &arguments.input<float>("key_cache")[cache],
          .values = &arguments.input<float>("value_cache")[cache],
          .count = static_cast<std::size_t>(arguments.scalar<int>("length")) + 1,
          .last_key = &arguments.input<float>("key")[head * head_size],
          .last_value = &arguments.input<float>("value")[head * head_size]};
}

Answer appended(const Arguments& arguments, const std::string& name) {
  const auto token = arguments.input<float>(name);
  const auto cache = arguments.input<float>(name + "_cache");
  const std::size_t length = arguments.scalar<int>("length");
  const std::size_t capacity = arguments.scalar<int>("capacity");
  return {name + "_cache", [=](std::size_t i) {
            const std::size_t slot = i / head_size;
            if (slot % capacity != length) return Expected{cache[i]};
            return Expected{token[slot / capacity * head_size + i % head_size]};
          }};
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto earlier_only = once_per_row(wrong.arguments.shape.sizes[0], [&](std::size_t head) {
    const Context all = context_of(wrong.arguments, head);
    return attend({all.query, all.keys, all.values, std::max<std::size_t>(all.count - 1, 1)});
  });
  if (wrong.follow(
          [&](std::size_t i) { return earlier_only(i / head_size)[i % head_size].value; })) {
    return Mistake{"new-token-left-out",
                   "The query sees only the tokens that were cached before the call. A token "
                   "attends to itself as well."};
  }
  return diagnose_exponent_range(wrong);
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto heads = once_per_row(arguments.shape.sizes[0], [=](std::size_t head) {
    return attend(context_of(arguments, head));
  });
  return {appended(arguments, "key"),
          appended(arguments, "value"),
          {.output = "output",
           .at = [=](std::size_t i) { return heads(i / head_size)[i % head_size]; },
           .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const std::size_t length = arguments.scalar<int>("length");
  const std::size_t capacity = arguments.scalar<int>("capacity");
  cpu.for_range(arguments.shape.sizes[0], [&](std::size_t begin, std::size_t end) {
    for (std::size_t head = begin; head < end; ++head) {
      Context context = context_of(arguments, head);
      float* keys = &arguments.output<float>("key_cache")[head * capacity * head_size];
      float* values = &arguments.output<float>("value_cache")[head * capacity * head_size];
      std::copy_n(context.last_key, head_size, keys + length * head_size);
      std::copy_n(context.last_value, head_size, values + length * head_size);
      context.keys = keys;
      context.values = values;
      attend_on_cpu(context, &arguments.output<float>("output")[head * head_size]);
    }
  });
}

const RegisteredProblem problem({"kv-cache", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
