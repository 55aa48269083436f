#pragma once

#include <vector>

#include "grader/simulator/ptx/lexer.hpp"

namespace pmpp::simulator::ptx {

/// Whether the next token is a state space, which begins a variable's declaration.
bool at_variable(const Lexer& lexer);

/// `.param .align 8 .b8 name[16]`
Variable parse_parameter(Lexer& lexer);

/// A whole declaration of one or more variables, with their initialisers and the `;`.
void parse_variables(Lexer& lexer, bool is_extern, unsigned scope, std::vector<Variable>& into);

}  // namespace pmpp::simulator::ptx
