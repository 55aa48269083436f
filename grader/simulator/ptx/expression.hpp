#pragma once

#include "grader/simulator/ptx/lexer.hpp"

namespace pmpp::simulator::ptx {

/// Whether a constant expression starts here, and not a name or a negated predicate.
bool at_constant(const Lexer& lexer);

/// Reads a constant expression, and gives its value as a literal.
Operand parse_constant(Lexer& lexer);

/// Reads what is added to a name, as in `table + 4 * 3`. Gives 0 if nothing is.
std::uint64_t parse_offset(Lexer& lexer);

}  // namespace pmpp::simulator::ptx
