// output[i] = the sum of input[h..i], where h is the last index up to i with heads[h] = 1, or 0
#include <memory>

#include "grader/problems/running_sums.hpp"

namespace pmpp {
namespace {

using Byte = std::uint8_t;
constexpr int largest_value = 9;

Description describe() {
  return {.parameters = {{"input", Type::i32, Role::input},
                         {"heads", Type::u8, Role::input},
                         {"output", Type::i32, Role::output},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 26}},
          .golden = {{10}, "short segments"},
          .small = {{{1}, "no heads"},
                    {{3}, "all heads"},
                    {{33}, "no heads"},
                    {{256}, "short segments"},
                    {{257}, "long segments"},
                    {{1025}, "short segments"},
                    {{2051}, "long segments"}},
          .counted = {{1 << 13}, "no heads"},
          .medium = {{{70'001}, "mixed segments"}, {{(1 << 18) + 1029}, "long segments"}},
          .large = {{{(1 << 21) + 4099}, "short segments"},
                    {{(1 << 24) + 3}, "short segments"},
                    {{1 << 26}, "short segments"},
                    {{(1 << 21) + 4099}, "long segments"},
                    {{(1 << 24) + 3}, "long segments"},
                    {{1 << 26}, "long segments"}}};
}

Work work(const Shape& shape) {
  return {.bytes = 9.0 * shape.sizes[0]};
}

double chance_of_head(const Shape& shape) {
  if (shape.variant == "no heads") return 0;
  if (shape.variant == "all heads") return 1;
  if (shape.variant == "short segments") return 0.25;
  return shape.variant == "mixed segments" ? 1.0 / 700 : 6.0 / shape.sizes[0];
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  const double chance = chance_of_head(shape);
  arguments.random<int>("input", {n},
                        [](Random& random) { return random.integer(1, largest_value); });
  arguments.random<Byte>("heads", {n},
                         [=](Random& random) { return (random.bits() >> 11) * 0x1p-53 < chance; });
  arguments.output("output", {n});
  arguments.scalar("n", n);
}

// All values are positive, so the first wrong sum tells whether it took in too much or too little.
std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto input = wrong.arguments.input<int>("input");
  const auto heads = wrong.arguments.input<Byte>("heads");
  std::size_t i = 0;
  while (i < input.size() && wrong.actual[i] == wrong.expected[i].value) ++i;
  if (i == 0 || i == input.size()) return std::nullopt;
  const double actual = wrong.actual[i];
  if (actual <= 0 || actual > 1.0 * largest_value * input.size()) return std::nullopt;

  const std::string first = "The first wrong sum, output[" + std::to_string(i) + "], ";
  const auto so_far = heads.first(i + 1);
  if (actual > wrong.expected[i].value && std::ranges::count(so_far.subspan(1), 1) > 0) {
    return Mistake{"crosses-head",
                   first +
                       "is too large, as if it took in elements from before its segment's head. "
                       "Wherever you add an earlier sum, can a head lie between? Does each "
                       "partial sum remember the heads that it has passed?"};
  }
  if (actual > wrong.expected[i].value) return std::nullopt;
  if (i % 32 == 0 && actual == input[i]) {
    return Mistake{"carry-missing",
                   first +
                       "starts again from zero, though it is no head. It is the first element of a "
                       "warp or block: how does the segment's sum so far reach it?"};
  }
  return Mistake{"segment-cut-short",
                 first +
                     "lacks some of its segment. When you join two stretches, whose head stops the "
                     "addition: the earlier one's or the later one's?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto sums = std::make_shared<RunningSums<int>>(arguments.input<int>("input"),
                                                       arguments.input<Byte>("heads"));
  const auto at = [=](std::size_t i) { return Expected{sums->at(i)}; };
  return {{.output = "output", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  scan_on_cpu(arguments.input<int>("input"), arguments.input<Byte>("heads"),
              arguments.output<int>("output"), cpu);
}

const RegisteredProblem problem({"segmented-scan", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
