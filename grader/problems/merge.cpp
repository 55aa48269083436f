// "merge": c = the keys of the sorted arrays a and b, sorted. "co-rank": ranks[k] = how many of the
// first k keys of that merge come from a, when a's keys go first among equals.
#include "grader/problems/keys.hpp"

namespace pmpp {
namespace {

Description describe_with(const char* output) {
  return {.parameters = {{"a", Type::i32, Role::input},
                         {"b", Type::i32, Role::input},
                         {output, Type::i32, Role::output},
                         {"m", Type::i32, Role::scalar},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"m", 1, 1 << 25}, {"n", 1, 1 << 25}},
          .golden = {{5, 4}},
          .small = {{{1, 1}},
                    {{1, 40}},
                    {{37, 1}},
                    {{16, 16}},
                    {{33, 70}, "a is smaller"},
                    {{70, 33}, "b is smaller"},
                    {{61, 67}, "extreme keys"},
                    {{128, 128}},
                    {{300, 213}, "few keys"},
                    {{701, 330}}},
          .counted = {{8192, 8192}},
          .medium = {{{4201, 2003}, "a is smaller"},
                     {{2003, 3001}, "b is smaller"},
                     {{4001, 4507}, "few keys"},
                     {{4099, 3}},
                     {{61'003, 70'001}}},
          .large = {{{(1 << 19) + 5, 1 << 19}},
                    {{(1 << 22) + 4099, 3 << 20}},
                    {{(1 << 23) + 1, (1 << 24) + 3}},
                    {{1 << 25, 1 << 25}}}};
}

Work work(const Shape& shape) {
  return {.bytes = 8.0 * (shape.sizes[0] + shape.sizes[1])};
}

void add_inputs(const Shape& shape, CaseBuilder& arguments) {
  const int m = shape.sizes[0];
  const int n = shape.sizes[1];
  // The arrays cover the same narrow range, so that they interleave and share many keys.
  const double width = shape.variant == "few keys"       ? 5
                       : shape.variant == "extreme keys" ? 8e9
                                                         : 2 + std::max(m, n);
  const double low = shape.variant == "extreme keys" ? -width / 2 : 2 - width / 4;
  const double a_low = shape.variant == "b is smaller" ? low + 3 * width : low;
  const double b_low = shape.variant == "a is smaller" ? low + 3 * width : low;
  // Neither array always has the least key.
  const double lead = arguments.generator().real(-1.5, 1.5);
  keys::add_ascending(arguments, "a", m, a_low + lead, a_low + lead + width);
  keys::add_ascending(arguments, "b", n, b_low, b_low + width);
  arguments.scalar("m", m);
  arguments.scalar("n", n);
}

struct Inputs {
  std::span<const int> a;
  std::span<const int> b;

  std::size_t size() const { return a.size() + b.size(); }
  bool takes_a(std::size_t i, std::size_t j) const {
    return j == b.size() || (i < a.size() && a[i] <= b[j]);
  }
  int next_key(std::size_t i, std::size_t j) const { return takes_a(i, j) ? a[i] : b[j]; }

  std::size_t co_rank(std::size_t k) const {
    std::size_t low = k - std::min(k, b.size());
    std::size_t high = std::min(k, a.size());
    while (low < high) {
      const std::size_t i = (low + high) / 2;
      const bool too_few = a[i] <= b[k - i - 1];
      low = too_few ? i + 1 : low;
      high = too_few ? high : i;
    }
    return low;
  }

  /// Calls `visit(k, i)` with the co-rank i of each k in [begin, end).
  template <class Visit>
  void walk(std::size_t begin, std::size_t end, Visit visit) const {
    for (std::size_t k = begin, i = co_rank(begin); k < end; ++k) {
      visit(k, i);
      i += takes_a(i, k - i);
    }
  }
};

Inputs inputs_of(const Arguments& arguments) {
  return {arguments.input<int>("a"), arguments.input<int>("b")};
}

namespace merge {

Description describe() {
  return describe_with("c");
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  add_inputs(shape, arguments);
  arguments.output("c", {shape.sizes[0] + shape.sizes[1]});
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  if (keys::contents_of(wrong) != keys::Contents::some_repeated) return std::nullopt;
  return Mistake{"keys-lost",
                 "Some keys appear too often, and others are missing. Does every part of the "
                 "merge begin, in a and in b, exactly where the part before it ends? And what "
                 "happens when one of the two runs out?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto at = [inputs = inputs_of(arguments)](std::size_t k) {
    const std::size_t i = inputs.co_rank(k);
    return Expected{static_cast<double>(inputs.next_key(i, k - i))};
  };
  return {{.output = "c", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Inputs inputs = inputs_of(arguments);
  const auto c = arguments.output<int>("c");
  cpu.for_range(c.size(), [&](std::size_t begin, std::size_t end) {
    inputs.walk(begin, end,
                [&](std::size_t k, std::size_t i) { c[k] = inputs.next_key(i, k - i); });
  });
}

const RegisteredProblem problem({"merge", describe, work, generate, answers, run_on_cpu});

}  // namespace merge

namespace co_rank {

Description describe() {
  return describe_with("ranks");
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  add_inputs(shape, arguments);
  arguments.output("ranks", {shape.sizes[0] + shape.sizes[1] + 1});
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const Inputs inputs = inputs_of(wrong.arguments);
  if (wrong.follow([&](std::size_t k) { return k - wrong.expected[k].value; })) {
    return Mistake{"rank-in-b", "These are the numbers of keys from b. ranks counts those from a."};
  }
  const Inputs swapped{inputs.b, inputs.a};
  for (std::size_t k = 0; k <= inputs.size(); ++k) {
    const double with_b_first = k - swapped.co_rank(k);
    if (wrong.actual[k] < with_b_first || wrong.actual[k] > wrong.expected[k].value)
      return std::nullopt;
  }
  return Mistake{"ties",
                 "The ranks are wrong only where a and b hold equal keys: there b's get ahead. "
                 "Equal keys must keep their order, with all of a's first. Which way does your "
                 "comparison go when the two are equal?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto at = [inputs = inputs_of(arguments)](std::size_t k) {
    return Expected{static_cast<double>(inputs.co_rank(k))};
  };
  return {{.output = "ranks", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Inputs inputs = inputs_of(arguments);
  const auto ranks = arguments.output<int>("ranks");
  cpu.for_range(ranks.size(), [&](std::size_t begin, std::size_t end) {
    inputs.walk(begin, end, [&](std::size_t k, std::size_t i) { ranks[k] = i; });
  });
}

const RegisteredProblem problem({"co-rank", describe, work, generate, answers, run_on_cpu});

}  // namespace co_rank
}  // namespace
}  // namespace pmpp
