#pragma once

#include "grader/reading/evidence.hpp"

// Each reader states only what it has checked, and puts its guess at the mistake as a question.
namespace pmpp::reading {

using Guess = std::optional<Mistake>;

// values.cpp: what the wrong values are.
Guess read_zeros(const Output& output);
Guess read_not_a_number(const Output& output);
Guess read_transposed(const Output& output);
Guess read_reversed(const Output& output);
Guess read_shifted(const Output& output);
Guess read_factor(const Output& output);
Guess read_offset(const Output& output);
Guess read_low_precision(const Output& output);
Guess read_always_close(const Evidence& evidence);
Guess read_misplaced(const Output& output);

// coverage.cpp: how far from the start the output is right.
Guess read_first_quarter(const Output& output);
Guess read_unwritten_end(const Output& output);
Guess read_first_block(const Output& output);

// places.cpp: where the wrong values lie.
Guess read_seams(const Output& output);
Guess read_edges(const Output& output);

// sizes.cpp: which cases pass.
Guess read_squares(const Evidence& evidence);
Guess read_multiples(const Evidence& evidence);
Guess read_size_limit(const Evidence& evidence);

}  // namespace pmpp::reading
