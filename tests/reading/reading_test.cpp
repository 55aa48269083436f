#include "grader/reading/reading.hpp"

#include <fmt/core.h>

#include <bit>

#include "grader/cases/element.hpp"
#include "grader/support/text.hpp"
#include "tests/support/catch.hpp"

namespace pmpp::reading {
namespace {

const double garbage = std::bit_cast<float>(0xFFFFFFFFU);

/// What a kernel leaves at an index, given all the right values.
using Kernel = std::function<double(const std::vector<double>& right, std::size_t index)>;

Output make_output(const Extents& extents, const Kernel& kernel, std::uint64_t seed = 1) {
  Random random(seed);
  std::vector<double> right(element_count(extents));
  for (double& value : right) value = random.real(1, 100);
  Output output{.case_name = fmt::format("{} elements", right.size()),
                .input_count = right.size(),
                .name = "c",
                .extents = extents};
  for (std::size_t i = 0; i < right.size(); ++i) {
    output.actual.push_back(kernel(right, i));
    output.expected.push_back({right[i], 1e-6 * right[i]});
  }
  classify(output, 0xFF, {}, 0);
  return output;
}

Output spoil(const Extents& extents, const std::function<bool(std::size_t)>& where,
             bool unwritten = false) {
  return make_output(extents, [&](const auto& right, std::size_t i) {
    if (!where(i)) return right[i];
    return unwritten ? garbage : -right[(7 * i + 3) % right.size()];
  });
}

Reading read_one(Output output, std::vector<Launch> launches = {}) {
  output.launches = std::move(launches);
  Reading reading = read({.failures = {std::move(output)}});
  reading.source = nullptr;
  return reading;
}

std::string cause_of(const Extents& extents, const Kernel& kernel) {
  return read_one(make_output(extents, kernel)).cause;
}

std::string cause_of_sizes(const std::vector<std::vector<std::int64_t>>& shapes,
                           const std::function<bool(const std::vector<std::int64_t>&)>& passes) {
  Evidence evidence{.failures = {spoil({40}, [](std::size_t) { return true; })}};
  evidence.size_names = {"m", "n"};
  evidence.size_names.resize(shapes[0].size());
  for (const auto& sizes : shapes) evidence.cases.push_back({sizes, passes(sizes)});
  return read(evidence).cause;
}

TEST_CASE("an unwritten tail is explained by the launch") {
  const Output tail = spoil({1000}, [](std::size_t i) { return i >= 768; }, true);
  const Reading rounded = read_one(tail, {{{3, 1, 1}, {256, 1, 1}}});
  CHECK(rounded.cause == "tail-unwritten");
  CHECK(contains(rounded.advice, "You launched 768 threads for 1,000 elements"));
  CHECK(contains(rounded.advice, "rounds down"));
  // Enough threads were launched, so the grid must not be blamed.
  CHECK_FALSE(contains(read_one(tail, {{{4, 1, 1}, {256, 1, 1}}}).advice, "You launched"));

  const Output one_block = spoil({1000}, [](std::size_t i) { return i >= 256; }, true);
  CHECK(read_one(one_block, {{{4, 1, 1}, {256, 1, 1}}}).cause == "first-block-only");
  const Reading fixed_grid = read_one(one_block, {{{1, 1, 1}, {256, 1, 1}}});
  CHECK(fixed_grid.cause == "tail-unwritten");
  CHECK_FALSE(contains(fixed_grid.advice, "rounds down"));
}

TEST_CASE("a single missing element or column is not counted") {
  CHECK(contains(read_one(spoil(
                              {50}, [](std::size_t i) { return i == 49; }, true))
                     .advice,
                 "the last element of c"));
  CHECK(contains(read_one(spoil(
                              {5, 9}, [](std::size_t i) { return i % 9 == 8; }, true))
                     .advice,
                 "The last column of c"));
}

TEST_CASE("a right beginning is read by its length") {
  const auto right_up_to = [](std::int64_t count, std::size_t end) {
    return read_one(spoil({count}, [=](std::size_t i) { return i >= end; })).cause;
  };
  CHECK(right_up_to(2053, 513) == "first-quarter");
  CHECK(right_up_to(2053, 256) == "first-block-only");
  CHECK(right_up_to(1024, 256) == "first-block-only");
  CHECK(right_up_to(2053, 32) == "beyond-one-warp");
  CHECK(right_up_to(2053, 700) == "wrong-values");
}

TEST_CASE("an output that nothing wrote") {
  Evidence evidence{.failures = {spoil({8}, [](std::size_t) { return true; }, true)}};
  CHECK(read(evidence).cause == "nothing-written");
  evidence.host_pointers = true;
  CHECK(read(evidence).cause == "never-copied-back");
  evidence.failures[0].launched = false;
  CHECK(contains(read(evidence).advice, "no kernel was launched"));
}

TEST_CASE("whole numbers are called garbage only if they follow the poison") {
  constexpr double other_garbage = 0x7B7B7B7B;
  Output output{.name = "bins",
                .type = Type::i32,
                .extents = {4},
                .actual = {-1, -1, -1, -1},
                .expected = {{3}, {5}, {8}, {2}}};
  classify(output, 0xFF, output.actual, 0x7B);
  CHECK(read_one(output).cause == "wrong-values");
  classify(output, 0xFF, std::vector(4, other_garbage), 0x7B);
  CHECK(read_one(output).cause == "nothing-written");

  output.actual = {2, 4, 7, 1};
  classify(output, 0xFF, output.actual, 0x7B);
  CHECK(read_one(output).cause == "constant-offset");
  classify(output, 0xFF,
           {other_garbage + 3, other_garbage + 5, other_garbage + 8, other_garbage + 2}, 0x7B);
  CHECK(read_one(output).cause == "not-cleared");
}

TEST_CASE("wrong values are read by what they are") {
  using Right = const std::vector<double>&;
  CHECK(cause_of({50}, [](Right, std::size_t) { return 0; }) == "all-zeros");
  CHECK(cause_of({50}, [](Right right, std::size_t i) { return right[i] / 9; }) ==
        "constant-factor");
  CHECK(cause_of({50}, [](Right right, std::size_t i) { return right[i] + 2; }) ==
        "constant-offset");
  CHECK(cause_of({50}, [](Right right, std::size_t i) { return right[49 - i]; }) == "reversed");
  CHECK(cause_of({50}, [](Right right, std::size_t i) { return i > 0 ? right[i - 1] : 0; }) ==
        "shifted");
  CHECK(cause_of({6, 9}, [](Right right, std::size_t i) { return right[(i + 9) % 54]; }) ==
        "shifted");
  CHECK(cause_of({6, 9}, [](Right right, std::size_t i) { return right[i % 6 * 9 + i / 6]; }) ==
        "transposed");
  CHECK(cause_of({50}, [](Right right, std::size_t i) { return std::round(64 * right[i]) / 64; }) ==
        "low-precision");
  CHECK(cause_of({50}, [](Right right, std::size_t i) { return i == 7 ? NAN : right[i]; }) ==
        "not-a-number");
}

TEST_CASE("single values are read across cases, and one of them proves nothing") {
  const auto cause_of_sums = [](int cases, double factor) {
    Evidence evidence;
    for (int seed = 0; seed < cases; ++seed) {
      evidence.failures.push_back(make_output(
          {1}, [=](const auto& right, std::size_t) { return factor * right[0]; }, seed));
    }
    return read(evidence).cause;
  };
  CHECK(cause_of_sums(1, 2) == "wrong-values");
  CHECK(cause_of_sums(1, 1.0002) == "wrong-values");
  CHECK(cause_of_sums(6, 2) == "constant-factor");
}

TEST_CASE("wrong values are read by where they lie") {
  const auto cause_where = [](const std::function<bool(std::size_t, std::size_t)>& where) {
    return read_one(spoil({40, 67}, [&](std::size_t i) { return where(i / 67, i % 67); })).cause;
  };
  CHECK(cause_where([](auto y, auto x) { return (x + 1) % 14 < 2 || (y + 1) % 14 < 2; }) ==
        "tile-seams");
  CHECK(cause_where([](auto y, auto x) { return x < 2 || y < 2 || x > 64 || y > 37; }) ==
        "border-only");
  CHECK(cause_where([](auto y, auto x) { return x >= 64 || y >= 32; }) == "last-tile");
  CHECK(read_one(spoil({3, 64}, [](std::size_t i) { return i >= 64; })).cause ==
        "all-but-the-first");
  CHECK(cause_where([](auto, auto x) { return x == 5 || x == 23 || x == 31; }) == "wrong-values");
  CHECK(read_one(spoil({1000}, [](std::size_t i) { return i % 256 > 253; })).cause == "tile-seams");
}

TEST_CASE("an unwritten far edge is explained by the launch, and drawn") {
  const Output edge = spoil({19, 67}, [](std::size_t i) { return i % 67 >= 60; }, true);
  const Reading halo = read_one(edge, {{{5, 2, 1}, {16, 16, 1}}});
  CHECK(halo.cause == "far-edge-unwritten");
  CHECK(contains(halo.advice, "12 columns for each block, though a block has 16 threads"));
  CHECK(contains(read_one(edge, {{{3, 1, 1}, {20, 20, 1}}}).advice, "60 threads for 67 columns"));
  const std::vector<std::string> map = draw_map(edge);
  REQUIRE(map.size() == 11);
  CHECK(map[10] == "   18 " + std::string(60, '.') + std::string(7, '?'));
}

TEST_CASE("the cases that pass are read too") {
  const std::vector<std::vector<std::int64_t>> lengths{{1},   {2},   {3},    {32},   {33},   {255},
                                                       {256}, {257}, {1024}, {2049}, {70001}};
  CHECK(cause_of_sizes(lengths, [](auto n) { return n[0] % 256 == 0; }) == "only-multiples");
  CHECK(cause_of_sizes(lengths, [](auto n) { return n[0] <= 32; }) == "beyond-one-warp");
  CHECK(cause_of_sizes(lengths, [](auto n) { return n[0] <= 256; }) == "beyond-one-block");
  CHECK(cause_of_sizes(lengths, [](auto n) { return n[0] <= 65536; }) == "only-large");
  CHECK(cause_of_sizes(lengths, [](auto n) { return n[0] % 3 == 0; }) == "wrong-values");
  const std::vector<std::vector<std::int64_t>> planes{{1, 1},   {3, 1},   {16, 16}, {15, 17},
                                                      {21, 21}, {32, 16}, {32, 32}, {33, 31}};
  CHECK(cause_of_sizes(planes, [](auto s) { return s[0] == s[1] || s[1] == 1; }) == "only-squares");
  CHECK(cause_of_sizes(planes, [](auto s) { return s[0] % 16 + s[1] % 16 == 0; }) ==
        "only-multiples");
}

TEST_CASE("a larger case is read, and named, when the smallest says too little") {
  const Kernel doubled = [](const auto& right, std::size_t i) { return 2 * right[i]; };
  Evidence evidence{.failures = {make_output({1}, doubled), make_output({33}, doubled)}};
  CHECK(read(evidence).advice.starts_with("With 33 elements: Every value is 2 times"));
  evidence.failures[0].mistake = {"by-chance", "One element fits any formula."};
  CHECK(read(evidence).cause == "constant-factor");
  evidence.failures[1].mistake = {"known", "The problem knows best."};
  CHECK(read(evidence).cause == "known");
  evidence.varies = true;
  CHECK(read(evidence).cause == "varies");
}

TEST_CASE("random noise gets no reading") {
  Random random(2024);
  for (int round = 0; round < 600; ++round) {
    const Extents extents = round % 2 == 0 ? Extents{random.integer(100, 1500)}
                                           : Extents{random.integer(8, 40), random.integer(8, 40)};
    const double share = std::array{0.1, 0.5, 0.9, 1.0}[round / 2 % 4];
    const auto noise = [&](const auto& right, std::size_t i) {
      return random.real(0, 1) <= share ? random.real(-100, 100) : right[i];
    };
    const Reading reading = read_one(make_output(extents, noise, round));
    INFO("round " << round << ": " << reading.advice);
    CHECK(reading.cause == "wrong-values");
    CHECK_FALSE(reading.advice.empty());
  }
}

TEST_CASE("a problem's formula must explain the wrong values") {
  const Arguments arguments;
  const std::vector<double> actual{0, 1, 3, 6};
  const std::vector<Expected> expected{{1}, {3}, {6}, {10}};
  const WrongResults wrong{arguments, actual, expected};
  CHECK(wrong.follow([&](std::size_t i) { return expected[i].value - i - 1; }));
  CHECK(wrong.follow([&](std::size_t i) { return i == 0 ? NAN : expected[i - 1].value; }));
  CHECK_FALSE(wrong.follow([&](std::size_t i) { return expected[i].value - 1; }));
  CHECK_FALSE(wrong.follow([](std::size_t i) { return i == 0 ? 0 : NAN; }));
}

TEST_CASE("zeros everywhere outweigh a formula that fits one small case") {
  const auto zero = [](const auto&, std::size_t) { return 0.0; };
  Output small = make_output({20}, zero);
  small.mistake = Mistake{"by-chance", "It fits."};
  Output large = make_output({200}, zero);
  CHECK(read({.failures = {small, large}}).cause == "all-zeros");
  large.mistake = small.mistake;
  CHECK(read({.failures = {small, large}}).cause == "by-chance");
}

}  // namespace
}  // namespace pmpp::reading
