#pragma once

#include <optional>

#include "grader/simulator/device/decoder.hpp"
#include "grader/simulator/instructions/float_format.hpp"

namespace pmpp::simulator {

/// Takes .rn, .rz, .rm or .rp.
std::optional<Rounding> take_rounding(Decoder& decoder);

/// Sets the instruction's handler to run with the processor's own arithmetic rounding that way.
/// `handler` must not use the instruction's options or constant.
void use_rounded(Instruction& instruction, Handler handler, Rounding rounding);

}  // namespace pmpp::simulator
