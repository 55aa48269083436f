// message[line][letter] = secret[line][letter] - line - letter, in bytes that wrap around.
#include <array>

#include "grader/problems/picture.hpp"
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

using Byte = std::uint8_t;

constexpr int greeting_letters = 56;
constexpr std::array<std::string_view, 7> greeting = {
    "Block 0 decoded this line, with a thread to each letter.",
    " #   # ##### #     #      ###        #### ####  #   # # ",
    " #   # #     #     #     #   #      #     #   # #   # # ",
    " ##### ####  #     #     #   #      #  ## ####  #   # # ",
    " #   # #     #     #     #   #      #   # #     #   #   ",
    " #   # ##### ##### #####  ###  #     ###  #      ###  # ",
    "Block 6 decoded this one. That makes 392 threads in all."};

// The greeting is the smallest case, so it runs first and the report shows what it printed.
Description describe() {
  return {.parameters =
              {{"secret", Type::u8, Role::input},
               {.name = "message", .type = Type::u8, .role = Role::output, .is_picture = true},
               {"lines", Type::i32, Role::scalar},
               {"letters", Type::i32, Role::scalar}},
          .sizes = {{"lines", 1, 65536}, {"letters", 1, 1024}},
          .golden = {{greeting.size(), greeting_letters}},
          .small = {{{401, 1}}, {{1, 1024}}, {{21, 21}}, {{32, 32}}, {{33, 31}}, {{9, 257}}},
          .counted = {{40, 100}},
          .medium = {{{200, 300}, picture_variant}, {{1031, 97}}},
          .large = {{{2048, 1024}}, {{16411, 1023}}, {{65536, 1024}}}};
}

Work work(const Shape& shape) {
  return {.bytes = 2.0 * shape.sizes[0] * shape.sizes[1]};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int lines = shape.sizes[0];
  const int letters = shape.sizes[1];
  const auto hide = [&](auto plain) {
    const auto secret = arguments.fixed<Byte>("secret", {lines, letters});
    for (std::size_t i = 0; i < secret.size(); ++i)
      secret[i] = plain(i) + i / letters + i % letters;
  };
  if (shape.variant == picture_variant) {
    const std::vector<float> picture = paint_landscape(lines, letters, 1);
    hide([&](std::size_t i) { return static_cast<Byte>(255 * picture[i]); });
  } else if (shape.sizes == describe().golden.sizes) {
    hide([&](std::size_t i) { return greeting.at(i / letters).at(i % letters); });
  } else {
    arguments.random<Byte>("secret", {lines, letters}, &Random::bits);
  }
  arguments.output("message", {lines, letters});
  arguments.scalar("lines", lines);
  arguments.scalar("letters", letters);
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const std::size_t letters = wrong.arguments.scalar<int>("letters");
  const auto is_right = [&](std::size_t i) { return wrong.actual[i] == wrong.expected[i].value; };
  // Garbage is right by chance in one byte of 256.
  const auto only_right = [&](auto is_chosen) {
    std::size_t others = 0;
    std::size_t right_others = 0;
    for (std::size_t i = 0; i < wrong.actual.size(); ++i) {
      if (is_chosen(i) && !is_right(i)) return false;
      others += is_chosen(i) ? 0 : 1;
      right_others += !is_chosen(i) && is_right(i) ? 1 : 0;
    }
    return 10 * right_others < others;
  };
  if (only_right([&](std::size_t i) { return i < letters; })) {
    return Mistake{"first-line-only",
                   "The first line is decoded, so the threads of a block work. The other lines "
                   "need two things: a block each in the launch, and a kernel that asks which "
                   "block it is in."};
  }
  if (only_right([&](std::size_t i) { return i % letters == 0; })) {
    return Mistake{"first-letter-only",
                   "The first letter of each line is decoded, so the blocks work. The other "
                   "letters need two things: a thread each in the launch, and a kernel that asks "
                   "which thread it is."};
  }
  if (only_right([&](std::size_t i) { return i == 0; })) {
    return Mistake{"one-letter-only",
                   "Only the very first letter is decoded. How many threads does the launch "
                   "start, and does each of them work out a line and a letter of its own?"};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto secret = arguments.input<Byte>("secret");
  const std::size_t letters = arguments.scalar<int>("letters");
  const auto at = [=](std::size_t i) {
    return Expected{static_cast<double>((secret[i] - i / letters - i % letters) % 256)};
  };
  return {{.output = "message", .at = at, .diagnose = diagnose}};
}

PMPP_VECTORISED void decode_line(const Byte* secret, Byte* message, int line, int letters) {
  for (int letter = 0; letter < letters; ++letter) message[letter] = secret[letter] - line - letter;
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto secret = arguments.input<Byte>("secret");
  const auto message = arguments.output<Byte>("message");
  const int letters = arguments.scalar<int>("letters");
  cpu.for_range(arguments.scalar<int>("lines"), [&](std::size_t begin, std::size_t end) {
    for (std::size_t line = begin; line < end; ++line)
      decode_line(&secret[line * letters], &message[line * letters], line, letters);
  });
}

const RegisteredProblem problem({"secret-message", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
