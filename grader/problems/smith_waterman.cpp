// scores[i][j] = the score of the best local alignment that ends at a[i] and b[j].
#include <future>

#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

using Letter = std::uint8_t;

constexpr int match = 3;
constexpr int mismatch = -4;
constexpr int gap = -5;

Description describe() {
  return {.parameters = {{"a", Type::u8, Role::input},
                         {"b", Type::u8, Role::input},
                         {"scores", Type::i32, Role::output},
                         {"m", Type::i32, Role::scalar},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"m", 1, 8192}, {"n", 1, 8192}},
          .golden = {{5, 6}, "similar"},
          .small = {{{1, 1}, "similar"},
                    {{1, 9}, "unrelated"},
                    {{10, 1}, "unrelated"},
                    {{16, 16}, "similar"},
                    {{17, 35}, "unrelated"},
                    {{37, 33}, "similar"},
                    {{6, 131}, "unrelated"}},
          .counted = {{128, 136}, "similar"},
          .medium = {{{263, 7}, "unrelated"}, {{293, 291}, "similar"}},
          .large = {{{1061, 1051}, "similar"},
                    {{2560, 2560}, "similar"},
                    {{4099, 4101}, "similar"},
                    {{8192, 8192}, "similar"}}};
}

Work work(const Shape& shape) {
  const double m = shape.sizes[0];
  const double n = shape.sizes[1];
  return {.bytes = m + n + 4 * m * n};
}

// A similar b is a with a letter changed, dropped or added here and there. When the two slide
// apart, the high scores only move to another diagonal.
void generate(const Shape& shape, CaseBuilder& arguments) {
  const int m = shape.sizes[0];
  const int n = shape.sizes[1];
  Random& random = arguments.generator();
  const auto any_letter = [&] { return static_cast<Letter>("ACGT"[random.integer(0, 3)]); };
  const auto a = arguments.sliding<Letter>("a", {m});
  for (Letter& letter : a) letter = any_letter();
  std::size_t next = shape.variant == "similar" ? 0 : a.size();
  for (Letter& letter : arguments.sliding<Letter>("b", {n})) {
    enum { changed, dropped, added };
    const std::int64_t event = random.integer(0, 23);
    if (event == dropped) ++next;
    letter = event == changed || event == added || next >= a.size() ? any_letter() : a[next];
    if (event != added) ++next;
  }
  arguments.output("scores", {m, n});
  arguments.scalar("m", m);
  arguments.scalar("n", n);
}

struct Sequences {
  explicit Sequences(const Arguments& arguments)
      : a(arguments.input<Letter>("a")), b(arguments.input<Letter>("b")) {}

  /// What a cell must hold if its three neighbours in `table` are right, before the floor at 0.
  std::int64_t best_move(const int* table, std::size_t i, std::size_t j) const {
    const int* cell = table + i * b.size() + j;
    const std::int64_t above = i > 0 ? *(cell - b.size()) : 0;
    const std::int64_t left = j > 0 ? *(cell - 1) : 0;
    const std::int64_t diagonal = i > 0 && j > 0 ? *(cell - b.size() - 1) : 0;
    return std::max(diagonal + (a[i] == b[j] ? match : mismatch), std::max(above, left) + gap);
  }

  std::int64_t implied(const int* table, std::size_t i, std::size_t j) const {
    return std::max<std::int64_t>(0, best_move(table, i, j));
  }

  std::span<const Letter> a;
  std::span<const Letter> b;
};

std::vector<int> fill_table(const Sequences& pair) {
  std::vector<int> table(pair.a.size() * pair.b.size());
  for (std::size_t i = 0; i < pair.a.size(); ++i) {
    for (std::size_t j = 0; j < pair.b.size(); ++j)
      table[i * pair.b.size() + j] = pair.implied(table.data(), i, j);
  }
  return table;
}

// A table is right if each cell follows from its neighbours, which all cores can check at once.
std::string judge_table(const Arguments& results) {
  const Sequences pair(results);
  const auto scores = results.output<int>("scores");
  const std::size_t n = pair.b.size();
  std::size_t first = scores.size();
#pragma omp parallel for reduction(min : first) if (scores.size() > (1 << 20))
  for (std::size_t i = 0; i < pair.a.size(); ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      if (scores[i * n + j] != pair.implied(scores.data(), i, j))
        first = std::min(first, i * n + j);
    }
  }
  if (first == scores.size()) return {};
  return "The first wrong cell is scores[" + std::to_string(first / n) + "][" +
         std::to_string(first % n) + "]: expected " +
         std::to_string(pair.implied(scores.data(), first / n, first % n)) + ", got " +
         std::to_string(scores[first]) + '.';
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const Sequences pair(wrong.arguments);
  const int* scores = wrong.arguments.output<int>("scores").data();
  const std::size_t n = pair.b.size();
  if (wrong.follow([&](std::size_t i) { return pair.best_move(scores, i / n, i % n); })) {
    return Mistake{"no-floor",
                   "Your scores go below zero. A local alignment may begin anywhere, so a cell "
                   "has a fourth choice beside its three neighbours."};
  }
  // Where the errors begin, rather than where they spread to.
  constexpr std::size_t smallest_tile = 4;
  constexpr std::size_t telling = 3;
  std::size_t origins = 0;
  for (std::size_t i = 0; i < wrong.actual.size(); ++i) {
    if (scores[i] == pair.implied(scores, i / n, i % n)) continue;
    const auto is_seam = [](std::size_t index) { return index > 0 && index % smallest_tile == 0; };
    const bool at_corner = is_seam(i / n) && is_seam(i % n);
    if ((!is_seam(i / n) && !is_seam(i % n)) || scores[i] < 0 ||
        scores[i] > wrong.expected[i].value)
      return std::nullopt;
    origins += at_corner ? telling : 1;  // few cells are corners, so one is no chance
  }
  if (origins < telling) return std::nullopt;
  return Mistake{"tile-borders",
                 "Scores first go wrong in rows or columns where a tile would begin, and are too "
                 "low there. A tile needs the row above it, the column to its left and the one "
                 "cell at the corner between them."};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const Sequences pair(arguments);
  // Large cases never ask for this.
  const auto table = std::async(std::launch::deferred, fill_table, pair).share();
  Answer answer{.output = "scores",
                .at = [table](std::size_t i) { return Expected{1.0 * table.get()[i]}; },
                .diagnose = diagnose};
  if (pair.a.size() * pair.b.size() > (1 << 16)) answer.property = judge_table;
  return {answer};
}

// The moves from the row above are vectorised. Only the move from the left is serial.
PMPP_VECTORISED void fill_row(Letter letter, const Letter* b, const int* __restrict above,
                              int* __restrict row, std::size_t begin, std::size_t end) {
  if (begin == 0) row[begin++] = std::max({0, letter == b[0] ? match : mismatch, above[0] + gap});
  for (std::size_t j = begin; j < end; ++j) {
    const int paired = above[j - 1] + (letter == b[j] ? match : mismatch);
    row[j] = std::max(std::max(paired, above[j] + gap), 0);
  }
  int left = row[begin - 1];
  for (std::size_t j = begin; j < end; ++j) row[j] = left = std::max(row[j], left + gap);
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Sequences pair(arguments);
  int* scores = arguments.output<int>("scores").data();
  const int m = pair.a.size();
  const int n = pair.b.size();
  const std::vector<int> zeros(n);
  constexpr int height = 64;
  const int width = (n + cpu.threads() - 1) / cpu.threads();
  const int bands = (m + height - 1) / height;
  const int strips = (n + width - 1) / width;
#pragma omp parallel num_threads(cpu.threads())
  for (int wave = 0; wave < bands + strips - 1; ++wave) {
#pragma omp for
    for (int strip = 0; strip < strips; ++strip) {
      const int top = (wave - strip) * height;
      for (int i = std::max(top, 0); i < std::min(top + height, m); ++i) {
        int* row = scores + i * n;
        fill_row(pair.a[i], pair.b.data(), i > 0 ? row - n : zeros.data(), row, strip * width,
                 std::min((strip + 1) * width, n));
      }
    }
  }
}

const RegisteredProblem problem({"smith-waterman", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
