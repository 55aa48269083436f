// For each sequence of observations, a cheapest path through the states of a hidden Markov model.
#include <future>

#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {
      .parameters = {{"start", Type::i32, Role::input},
                     {"transition", Type::i32, Role::input},
                     {"emission", Type::i32, Role::input},
                     {"observed", Type::i32, Role::input},
                     {"paths", Type::i32, Role::output},
                     {"states", Type::i32, Role::scalar},
                     {"symbols", Type::i32, Role::scalar},
                     {"steps", Type::i32, Role::scalar},
                     {"sequences", Type::i32, Role::scalar}},
      .sizes = {{"states", 1, 256}, {"symbols", 1, 64}, {"steps", 1, 512}, {"sequences", 1, 2048}},
      .golden = {{3, 2, 5, 1}},
      .small = {{{1, 1, 3, 2}},
                {{5, 3, 1, 4}},
                {{2, 4, 2, 7}},
                {{7, 5, 19, 3}, "ties"},
                {{32, 7, 6, 2}},
                {{37, 41, 9, 3}}},
      .counted = {{64, 16, 8, 4}},
      .medium = {{{256, 64, 4, 2}}, {{3, 2, 512, 3}}, {{67, 16, 16, 21}}},
      .large = {
          {{67, 31, 33, 67}}, {{64, 32, 64, 293}}, {{64, 32, 128, 1024}}, {{64, 32, 128, 2048}}}};
}

Work work(const Shape& shape) {
  const double states = shape.sizes[0];
  const double observations = shape.sizes[2] * shape.sizes[3];
  return {.bytes = 4 * states * (1 + states + shape.sizes[1]) + 8 * observations,
          .flops = 2 * observations * states * states};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int states = shape.sizes[0];
  const int symbols = shape.sizes[1];
  const int steps = shape.sizes[2];
  const int sequences = shape.sizes[3];
  const int dearest = shape.variant == "ties" ? 3 : 99;
  const auto cost = [=](Random& random) { return random.integer(1, dearest); };
  arguments.random<int>("start", {states}, cost);
  arguments.random<int>("transition", {states, states}, cost);
  arguments.random<int>("emission", {symbols, states}, cost);
  arguments.random<int>("observed", {sequences, steps},
                        [=](Random& random) { return random.integer(0, symbols - 1); });
  arguments.output("paths", {sequences, steps});
  arguments.scalar("states", states);
  arguments.scalar("symbols", symbols);
  arguments.scalar("steps", steps);
  arguments.scalar("sequences", sequences);
}

PMPP_VECTORISED void advance(const int* __restrict before, const int* __restrict transition,
                             int* __restrict after, std::size_t states) {
  for (std::size_t to = 0; to < states; ++to) after[to] = INT32_MAX;
  for (std::size_t from = 0; from < states; ++from) {
    for (std::size_t to = 0; to < states; ++to)
      after[to] = std::min(after[to], before[from] + transition[from * states + to]);
  }
}

struct MarkovModel {
  explicit MarkovModel(const Arguments& arguments)
      : start(arguments.input<int>("start")),
        transition(arguments.input<int>("transition")),
        emission(arguments.input<int>("emission")),
        observed(arguments.input<int>("observed")),
        states(start.size()),
        steps(arguments.scalar<int>("steps")),
        sequences(arguments.scalar<int>("sequences")) {}

  int emitted(std::size_t sequence, std::size_t step, std::size_t state) const {
    return emission[observed[sequence * steps + step] * states + state];
  }

  /// [step][state]: the cost of the cheapest path that is in that state at that step.
  std::vector<int> costs(std::size_t sequence) const {
    std::vector<int> table(steps * states);
    std::ranges::copy(start, table.begin());
    for (std::size_t step = 0; step < steps; ++step) {
      int* now = &table[step * states];
      if (step > 0) advance(now - states, transition.data(), now, states);
      for (std::size_t state = 0; state < states; ++state)
        now[state] += emitted(sequence, step, state);
    }
    return table;
  }

  int lowest(const std::vector<int>& table, std::size_t step) const {
    return std::ranges::min(std::span(table).subspan(step * states, states));
  }

  /// Of equally cheap states it takes the first.
  void decode(std::size_t sequence, std::span<int> paths) const {
    const std::vector<int> table = costs(sequence);
    int* path = &paths[sequence * steps];
    for (std::size_t step = steps; step-- > 0;) {
      int best = INT32_MAX;
      for (std::size_t state = 0; state < states; ++state) {
        const int onward = step + 1 < steps ? transition[state * states + path[step + 1]] : 0;
        if (table[step * states + state] + onward >= best) continue;
        best = table[step * states + state] + onward;
        path[step] = state;
      }
    }
  }

  int cost_of(std::size_t sequence, std::span<const int> paths) const {
    const int* path = &paths[sequence * steps];
    int total = 0;
    for (std::size_t step = 0; step < steps; ++step) {
      total += step == 0 ? start[path[0]] : transition[path[step - 1] * states + path[step]];
      total += emitted(sequence, step, path[step]);
    }
    return total;
  }

  /// The first sequence whose path is not a cheapest one, or `sequences`.
  std::size_t first_too_dear(std::span<const int> paths) const {
    std::size_t first = sequences;
#pragma omp parallel for reduction(min : first) if (sequences > 64)
    for (std::size_t i = 0; i < sequences; ++i) {
      if (cost_of(i, paths) != lowest(costs(i), steps - 1)) first = std::min(first, i);
    }
    return first;
  }

  /// The index of the first element that is no state, or the size of `paths`.
  std::size_t first_invalid(std::span<const int> paths) const {
    const auto is_state = [&](int state) { return static_cast<std::size_t>(state) < states; };
    return std::ranges::find_if_not(paths, is_state) - paths.begin();
  }

  std::span<const int> start;
  std::span<const int> transition;
  std::span<const int> emission;
  std::span<const int> observed;
  std::size_t states;
  std::size_t steps;
  std::size_t sequences;
};

std::string judge_paths(const Arguments& results) {
  const MarkovModel model(results);
  const auto paths = results.output<int>("paths");
  if (const std::size_t i = model.first_invalid(paths); i < paths.size()) {
    return "paths[" + std::to_string(i / model.steps) + "][" + std::to_string(i % model.steps) +
           "] is " + std::to_string(paths[i]) + ", which is not a state.";
  }
  const std::size_t sequence = model.first_too_dear(paths);
  if (sequence == model.sequences) return {};
  return "Your path for sequence " + std::to_string(sequence) + " costs " +
         std::to_string(model.cost_of(sequence, paths)) + ", but there is one that costs " +
         std::to_string(model.lowest(model.costs(sequence), model.steps - 1)) + '.';
}

bool takes_each_best_state(const MarkovModel& model, std::span<const int> paths) {
  for (std::size_t sequence = 0; sequence < model.sequences; ++sequence) {
    const std::vector<int> table = model.costs(sequence);
    for (std::size_t step = 0; step < model.steps; ++step) {
      const int state = paths[sequence * model.steps + step];
      if (table[step * model.states + state] != model.lowest(table, step)) return false;
    }
  }
  return true;
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  MarkovModel model(wrong.arguments);
  const auto paths = wrong.arguments.output<int>("paths");
  if (model.first_invalid(paths) < paths.size()) return std::nullopt;
  if (takes_each_best_state(model, paths)) {
    return Mistake{"no-traceback",
                   "At each step you give the state that is cheapest so far. Those need not lie "
                   "on one cheap path: only the last step can be chosen so. How was it reached?"};
  }
  std::vector<int> transposed(model.transition.size());
  for (std::size_t i = 0; i < transposed.size(); ++i)
    transposed[i] = model.transition[i % model.states * model.states + i / model.states];
  model.transition = transposed;
  if (model.first_too_dear(paths) == model.sequences) {
    return Mistake{"transition-direction",
                   "Your paths would be the cheapest if every transition ran the other way. "
                   "Which of the two states picks the row of transition?"};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  // Large cases never ask for the example.
  const auto example = std::async(std::launch::deferred, [model = MarkovModel(arguments)] {
                         std::vector<int> paths(model.observed.size());
                         for (std::size_t i = 0; i < model.sequences; ++i) model.decode(i, paths);
                         return paths;
                       }).share();
  const auto at = [example](std::size_t i) { return Expected{1.0 * example.get()[i]}; };
  return {{.output = "paths", .at = at, .property = judge_paths, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const MarkovModel model(arguments);
  const auto paths = arguments.output<int>("paths");
  cpu.for_range(model.sequences, [&](std::size_t begin, std::size_t end) {
    for (std::size_t sequence = begin; sequence < end; ++sequence) model.decode(sequence, paths);
  });
}

const RegisteredProblem problem({"viterbi", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
