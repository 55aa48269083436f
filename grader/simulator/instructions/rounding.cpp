#include "grader/simulator/instructions/rounding.hpp"

#include <array>
#include <cfenv>

namespace pmpp::simulator {
namespace {

// The call through a pointer keeps the compiler from moving arithmetic across the change of mode.
void run_rounded(const Instruction& instruction, Lanes& lanes) {
  std::fesetround(instruction.options_as<int>());
  reinterpret_cast<Handler>(instruction.constant)(instruction, lanes);
  std::fesetround(FE_TONEAREST);
}

}  // namespace

std::optional<Rounding> take_rounding(Decoder& decoder) {
  const std::optional<unsigned> choice = decoder.take_one_of({"rn", "rz", "rm", "rp"});
  return choice ? std::optional(static_cast<Rounding>(*choice)) : std::nullopt;
}

void use_rounded(Instruction& instruction, Handler handler, Rounding rounding) {
  instruction.handler = handler;
  if (rounding == Rounding::nearest) return;
  constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  instruction.set_options(modes[static_cast<unsigned>(rounding)]);
  instruction.constant = reinterpret_cast<std::uintptr_t>(handler);
  instruction.handler = run_rounded;
}

}  // namespace pmpp::simulator
