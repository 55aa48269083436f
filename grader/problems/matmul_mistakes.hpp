#pragma once

#include "grader/problems/problem.hpp"

namespace pmpp {

/// Names what went wrong in c = a b, if c is what one of the usual mistakes gives.
std::optional<Mistake> diagnose_product(const WrongResults& wrong);

/// For any product whose sums have k terms, and lack the last.
Mistake last_term_dropped();

}  // namespace pmpp
