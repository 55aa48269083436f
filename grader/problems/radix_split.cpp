// output = the keys of input in which `bit` is 0, then those in which it is 1, each in their order.
#include "grader/problems/selection.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"input", Type::u32, Role::input},
                         {"output", Type::u32, Role::output},
                         {"n", Type::i32, Role::scalar},
                         {"bit", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 26}, {"bit", 0, 31}},
          .golden = {{8, 1}, "small keys"},
          .small = {{{1, 0}},
                    {{3, 5}},
                    {{33, 31}},
                    {{100, 9}, "small keys"},
                    {{256, 0}},
                    {{513, 20}, "all ones"},
                    {{1024, 16}},
                    {{1543, 3}}},
          .counted = {{1 << 13, 7}},
          .medium = {{{(1 << 18) + 2051, 30}}},
          .large = {{{(1 << 21) + 4099, 31}}, {{(1 << 24) + 3, 0}}, {{1 << 26, 12}}}};
}

Work work(const Shape& shape) {
  return {.bytes = 8.0 * shape.sizes[0]};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  const int bit = shape.sizes[1];
  const unsigned allowed = shape.variant == "small keys" ? 15 : UINT_MAX;
  const unsigned forced = shape.variant == "all ones" ? 1U << bit : 0;
  arguments.random<unsigned>("input", {n},
                             [=](Random& random) { return (random.bits() & allowed) | forced; });
  arguments.output("output", {n});
  arguments.scalar("n", n);
  arguments.scalar("bit", bit);
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  if (keys::contents_of(wrong) != keys::Contents::same) return std::nullopt;
  const auto output = wrong.arguments.output<unsigned>("output");
  const auto digit = [bit = wrong.arguments.scalar<int>("bit")](unsigned key) {
    return key >> bit & 1;
  };
  if (std::ranges::is_sorted(output, {}, digit)) {
    return Mistake{"unstable",
                   "The zeros do come before the ones, but within a group the keys have changed "
                   "order. Keys with equal digits must keep their order, or later passes undo "
                   "earlier ones. Places from an atomic counter do not keep it, nor does filling "
                   "a group from its end."};
  }
  if (std::ranges::is_sorted(output, std::greater(), digit))
    return Mistake{"ones-first", "The keys whose bit is 1 come first. The zeros must."};
  return Mistake{"not-split",
                 "All the keys are there, but zeros and ones are still mixed. Do you test the "
                 "right bit, and does a key's place count the keys of all the other blocks too?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto input = arguments.input<unsigned>("input");
  const int bit = arguments.scalar<int>("bit");
  const auto group = [&](unsigned digit) {
    return std::make_shared<const keys::Selection>(
        input.size(), [=](std::size_t i) { return (input[i] >> bit & 1) == digit; });
  };
  const auto at = [input, zeros = group(0), ones = group(1)](std::size_t i) {
    const std::size_t source = i < zeros->size() ? (*zeros)[i] : (*ones)[i - zeros->size()];
    return Expected{static_cast<double>(input[source])};
  };
  return {{.output = "output", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const int bit = arguments.scalar<int>("bit");
  keys::distribute<2>(arguments.input<unsigned>("input"),
                      arguments.output<unsigned>("output").data(), cpu.threads(),
                      [=](unsigned key) { return key >> bit & 1; });
}

const RegisteredProblem problem({"radix-split", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
